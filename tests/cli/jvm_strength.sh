#!/usr/bin/env bash
# ci/mutate --jvm and ci/coverage --jvm, on a few small functions of a real library.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
[[ $HOSTTYPE == x86_64 ]] || exit 77
need_jdks 25.0.2
JDK=$JDKS/25.0.2
if nm "$SCN" | grep -q __asan_init; then
  echo "valgrind cannot run a program that was built with AddressSanitizer"
  exit 77
fi

measure() { "$SOURCE/ci/$1" --jvm "$JDK" --scenarios . "${@:2}"; }

# A memory file that shrinks, and then the given check. For regions, update_peak is inlined.
write_scenario() {
  printf '%s\n' 'file heap' 'file-alloc heap 0 64K tag=mtTest' 'file-free heap 0 16K' "$1" >peak.scn
}

test_a_fault_is_caught_only_by_a_scenario_that_checks_its_effect() {
  local before
  before=$(find "$JDK/" -name libjvm.so -exec cksum {} +)
  write_scenario 'expect mtTest.mmap.committed == 48K'
  exits 0 measure mutate --floor 0 VirtualMemory::update_peak
  out_has "not noticed: 0x"
  cp "$OUT" blind
  write_scenario 'expect mtTest.mmap.peak == 48K'
  exits 0 measure mutate --floor 0 VirtualMemory::update_peak
  holds test "$(grep -c 'not noticed' "$OUT")" -lt "$(grep -c 'not noticed' blind)"
  holds test "$(find "$JDK/" -name libjvm.so -exec cksum {} +)" = "$before"
}

test_a_function_that_no_scenario_calls_has_only_survivors() {
  write_scenario 'expect mtTest.mmap.peak == 48K'
  exits 1 measure mutate --count 3 MemSummaryDiffReporter::
  out_has "0 of 3 faults caught (0.0%)"
  out_has "0 in functions that the library never calls, 3 not reached, 0 not noticed"
}

test_a_run_that_meets_its_floor_passes() {
  printf '%s\n' 'reserve heap 1M tag=mtTest' 'commit heap 4K' 'commit heap+8K 4K' 'report detail' >a.scn
  exits 0 measure mutate --floor 100 ReservedMemoryRegion::committed_size
  out_has "(100.0%)"
}

test_scenarios_that_fail_with_no_fault_are_an_error() {
  write_scenario 'expect mtTest.mmap.peak == 1'
  local script
  for script in mutate coverage; do
    exits 2 measure "$script" VirtualMemory::update_peak
    err_has "must pass on the library as it is"
  done
}

test_a_scenario_that_fails_only_when_alone_catches_nothing() {
  write_scenario 'expect mtTest.mmap.peak == 48K'
  cat >picky-scn <<END
#!/usr/bin/env bash
[[ \${!#} != *.scn ]] && exec "$SCN" "\$@"
END
  chmod +x picky-scn
  SCN=picky-scn exits 2 measure mutate VirtualMemory::update_peak
  err_has "must pass on the library as it is"
}

test_a_name_that_matches_no_function_is_an_error() {
  exits 2 measure coverage VirtualMemory::update_peak VirtualMemory::update_pike
  err_has "no function's name contains 'VirtualMemory::update_pike'"
}

test_coverage_tells_what_ran_from_what_did_not() {
  write_scenario 'expect mtTest.mmap.peak == 48K'
  exits 1 measure coverage --floor 16 --listing listing VirtualMemory::update_peak MallocTracker::deaccount
  out_has "  10 of   12  VirtualMemory::update_peak"
  out_has "   0 of   51  MallocTracker::deaccount"
  out_has "10 of 63 instructions run (15.9%)"
  holds test "$(grep -c '^-' listing)" = 53
  exits 1 measure coverage VirtualMemory::update_peak MallocTracker::deaccount
  out_has "below the floor of 85%"
}

test_source_lines_need_dwarf() {
  write_scenario 'expect mtTest.mmap.peak == 48K'
  exits 2 measure coverage --lcov lines.info
  err_has 'has no DWARF'
}

# A stripped library with its debug file, in which only the instructions of `used` have run.
test_a_tracefile_and_a_diff_name_the_lines_that_did_not_run() {
  local nmt=src/hotspot/share/nmt start size at
  mkdir -p $nmt
  printf '%s\n' 'static inline __attribute__((always_inline)) int twice(int a) {' '  return 2 * a;' '}' >$nmt/a.hpp
  printf '%s\n' '#include "a.hpp"' 'int used(int a) {' '  return twice(a);' '}' 'int unused(int a) {' \
    '  return a + 1;' '}' >$nmt/a.cpp
  cc -x c -g -shared -fPIC $nmt/a.cpp -o whole.so
  objcopy --only-keep-debug whole.so a.debuginfo
  objcopy --strip-all --add-gnu-debuglink=a.debuginfo whole.so a.so
  read -r start size < <(nm --print-size --radix=d whole.so | awk '$4 == "used" { print $1 + 0, $2 + 0 }')
  for ((at = start; at < start + size; at++)); do printf '%x\n' $at; done >executed

  exits 0 "$BUILD/source-lines" lcov a.so /nmt/ <executed
  cp "$OUT" lines.info
  holds grep -qzP 'a.hpp\nDA:2,1\n' lines.info
  out_has 'DA:6,0'
  exits 0 genhtml lines.info -o pages
  exits 0 "$BUILD/source-lines" places a.so <executed
  out_has 'a.hpp:2 in a.cpp:3'
  exits 0 "$BUILD/source-lines" symbols a.so
  out_has a.debuginfo

  sed 's/^int used/long used/; s/a + 1/a/' $nmt/a.cpp | diff -u - $nmt/a.cpp >a.diff || true
  exits 0 awk -f "$SOURCE/ci/strength/changed-lines.awk" lines.info a.diff
  out_has "$nmt/a.cpp:6: not run:   return a + 1;"
  out_has '1 of 2 changed lines with code run'
}

# A whole run of --callers takes minutes, so this tests its list of calls and its refusals.
test_only_calls_from_outside_nmt_are_silenced() {
  printf '%s\n' '0010 <os::commit_memory(char*)>:' \
    $'  11:\taddr32 call 90 <VirtualMemoryTracker::add_committed_region(char*)>' \
    $'  17:\tcall   a0 <VirtualMemoryTracker::snapshot_thread_stacks()>' \
    $'  1c:\tjmp    b0 <MemoryFileTracker::Instance::free_memory(long)>' \
    '0030 <ThreadStackTracker::new_thread_stack(void*)>:' \
    $'  31:\tcall   c0 <VirtualMemoryTracker::add_reserved_region(char*)>' >code
  printf '%s\t%s\t%s\tos::commit_memory\t%s\n' 11 1 call VirtualMemoryTracker::add_committed_region \
    1c 0 jmp MemoryFileTracker::Instance::free_memory >wanted
  exits 0 awk -f "$SOURCE/ci/strength/caller-sites.awk" code
  same_file wanted "$OUT"
  exits 2 "$SOURCE/ci/mutate" --callers
  err_has '--callers needs --jvm'
}

run_tests
