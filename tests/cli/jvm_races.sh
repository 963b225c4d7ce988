#!/usr/bin/env bash
# Races and missing locks, planted in copies of a real library.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
[[ $HOSTTYPE == x86_64 ]] || { echo "the faults are planted in x86-64 code"; exit 77; }
(($(nproc) >= 2)) || { echo "threads need two CPUs"; exit 77; }
need_jdks 17.0.18 21.0.10 25.0.2

TOGETHER=$SOURCE/scenarios/together

copy_of() {
  cp "$JDKS/$1/lib/jvm/lib/server/libjvm.so" libjvm.so
  nm -S libjvm.so >symbols
}

address_of() { awk -v name="$1" '$4 == name { print "0x" $1 }' symbols; }

# The library's code lies at the same offsets in the file as in memory.
overwrite() { dd of=libjvm.so bs=1 seek=$(($1)) conv=notrunc status=none; }

# take_out FUNCTIONS INSTRUCTIONS BYTES: in each function and instruction that the patterns match,
# the first bytes become nop. BYTES may be "all".
take_out() {
  local start size at count
  awk -v pattern="$1" '$3 == "t" && $4 ~ pattern { print $1, $2 }' symbols | while read -r start size; do
    objdump -d --insn-width=16 --start-address="0x$start" --stop-address=$((16#$start + 16#$size)) libjvm.so
  done | awk -F '\t' -v pattern="$2" -v bytes="$3" \
    '$3 ~ pattern { print $1, bytes == "all" ? split($2, unused, " ") : bytes }' >places
  holds test -s places
  while read -r at count; do
    head -c "$count" /dev/zero | tr '\0' '\220' | overwrite "0x${at%:}"
  done <places
}

take_lock_out_of() { take_out "$1" 'call.*_ZN5Mutex(28lock_without_safepoint_check|6unlock)Ev' all; }

fails_with() {
  local message=$1
  shift
  printf '%s\n' "$@" 'expect total.malloc.count == 0' >a.scn
  exits 1 scn run --jvm libjvm.so a.scn
  out_has "$message"
}

test_a_caller_without_the_lock_fails_on_one_thread() {
  copy_of 25.0.2
  take_lock_out_of '^_ZN18ThreadStackTracker16new_thread_stack|^_ZN2os15uncommit_memory'
  fails_with 'add_reserved_region ran without the lock of regions' 'thread-start t 64K'
  fails_with 'remove_uncommitted_region ran without the lock' 'os-reserve a 64K' 'os-uncommit a 4K'
}

test_a_snapshot_without_the_lock_fails_on_one_thread() {
  copy_of 25.0.2
  take_lock_out_of '^_ZN11MemBaseline8baselineEb'
  fails_with 'summary_snapshot ran without the lock of files' baseline
  copy_of 17.0.18
  take_out '^_ZN20VirtualMemoryTracker19walk_virtual_memory' 'call.*_ZN14ThreadCritical' all
  fails_with 'walk_virtual_memory ran without the lock of regions' baseline
}

# The record is made under the lock, so only another thread's mapping shows the fault.
test_a_system_call_apart_from_its_record_fails_in_the_same_way_each_time() {
  copy_of 17.0.18
  cc -Os -fno-stack-protector -c -x c -o release.o - <<'C'
void unmap(char *, long), lock(char *), record(char *, long), unlock(char *);
int release(char *base, long bytes) {
  char locker;
  unmap(base, bytes), lock(&locker), record(base, bytes), unlock(&locker);
  return 1;
}
C
  local release
  release=$(address_of _ZN2os14release_memoryEPcm)
  ld -e release -Ttext="$release" -o code release.o \
    --defsym unmap="$(address_of _ZN2os17pd_release_memoryEPcm)" \
    --defsym lock="$(address_of _ZN14ThreadCriticalC1Ev)" \
    --defsym record="$(address_of _ZN20VirtualMemoryTracker22remove_released_regionEPhm)" \
    --defsym unlock="$(address_of _ZN14ThreadCriticalD1Ev)"
  objcopy -O binary -j .text code
  overwrite "$release" <code

  echo 'os-reserve a 64K
        os-release a
        expect total.mmap.reserved == 0' >alone.scn
  exits 0 scn run --jvm libjvm.so alone.scn
  exits 1 scn run --jvm libjvm.so "$TOGETHER/mappings.scn"
  out_has 'the threads took turns'
  cp "$OUT" first
  exits 1 taskset -c "$(first_cpu)" "$SCN" run --jvm libjvm.so "$TOGETHER/mappings.scn"
  same_file first "$OUT"
}

test_the_seed_decides_the_order() {
  local seed
  for seed in 1 2 3 4; do
    sed "/^xfail/d; s/^together.*/& seed=$seed/" "$SOURCE/scenarios/preconditions/commit-races-with-uncommit.scn" >a.scn
    exits 1 scn run --jvm "$JDKS/25.0.2" a.scn
    grep '^  by +' "$OUT" >>amounts
  done
  holds test "$(sort -u amounts | wc -l)" -gt 1
}

test_a_crash_under_the_lock_does_not_hang_the_other_threads() {
  local release
  for release in 17.0.18 25.0.2; do
    copy_of $release
    printf '\x0f\x0b' | overwrite "$(address_of _ZN20VirtualMemoryTracker25remove_uncommitted_regionEPhm)" # ud2
    fails_with 'crashed with SIGILL' 'together 4' 'os-reserve a 64K' 'os-uncommit a 4K' end
  done
}

first_cpu() { taskset -cp $$ | sed 's/.*: //; s/[-,].*//'; }

test_one_cpu_is_a_skip() {
  exits 77 taskset -c "$(first_cpu)" "$SCN" run --jvm "$JDKS/25.0.2" "$TOGETHER/new-sites.scn"
  out_has 'threads need two CPUs'
  exits 0 scn bless --jvm "$JDKS/25.0.2" --baseline stored "$TOGETHER/new-sites.scn"
  exits 77 taskset -c "$(first_cpu)" "$SCN" run --jvm "$JDKS/25.0.2" --baseline stored "$TOGETHER/new-sites.scn"
}

# A machine can be too busy to run two threads at once for a while, which is no fault of scn.
fails_side_by_side() {
  local tries
  for ((tries = 0; tries < 20; tries++)); do scn run "$@" >"$OUT" 2>"$ERR" || break; done
  out_has '0 passed, 1 failed'
  out_lacks 'took turns'
}

test_updates_that_are_not_atomic_fail() {
  copy_of 25.0.2
  take_out '^_ZN(13MallocTracker|15MallocSiteTable|13MemoryCounter)' '^lock ' 1
  fails_side_by_side --jvm libjvm.so "$TOGETHER/blocks.scn"
}

test_a_total_that_races_fails() {
  { cat "$TOGETHER/sum-under-load.scn" && echo raw-counts; } >a.scn
  fails_side_by_side --jvm "$JDKS/21.0.10" a.scn
  out_has 'the report does not add up'
  exits 0 scn run --jvm "$JDKS/25.0.2" a.scn
}

run_tests
