#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 17.0.3 17.0.18 21.0.10 25.0.2
# shellcheck source=tests/data/live/lib.sh
source "$SOURCE/tests/data/live/lib.sh"

# is_quiet FLAG...: on the JVM of the last java_of.
is_quiet() {
  exits 0 scn audit -- "${JAVA[@]}" "$@" Work churn
  out_has churned
  holds grep -qE '^0 findings .* [1-9][0-9]+ operations, [1-9][0-9]* looks? .* [1-9][0-9]* at the stacks' "$OUT"
}

is_quiet_across_collectors_and_sharing() {
  java_of "$1"
  local flag
  for flag in -XX:+Use{G1,Serial,Parallel,Z,Shenandoah}GC -Xshare:off -XX:ArchiveRelocationMode=0; do
    is_quiet -XX:+UnlockDiagnosticVMOptions "$flag"
  done
}

test_a_healthy_17_is_quiet() { is_quiet_across_collectors_and_sharing 17.0.18; }
test_a_healthy_21_is_quiet() { is_quiet_across_collectors_and_sharing 21.0.10; }
test_a_healthy_25_is_quiet() { is_quiet_across_collectors_and_sharing 25.0.2; }

make_archive() {
  java_of "$1"
  "$JDKS/17.0.18/bin/jar" cf a.jar -C "$CLASSES" .
  cp a.jar copy.jar
  is_quiet -XX:ArchiveClassesAtExit=app.jsa -cp a.jar
  is_quiet -XX:SharedArchiveFile=app.jsa -cp a.jar
}

finds_the_hole() {
  make_archive "$1"
  exits 1 scn audit --out found -- "${JAVA[@]}" -XX:SharedArchiveFile=app.jsa -cp copy.jar Work churn
  holds grep -qE '^1\. Reserved but not mapped: [0-9]+K in \[0x.*\] under mtClassShared$' "$OUT"
  out_has '    MetaspaceShared::reserve_address_space_for_archives('
  out_has 'This is a known defect: "A rejected archive leaves a hole"'
  out_has '1 finding in'
  holds grep -q '^release region+' found/finding-1.scn
  holds test "$(wc -l <found/finding-1.scn)" -lt 20
  exits 0 scn run found
  exits 0 scn run --jvm "$JDKS/$1" found
  touch found/finding-mine.scn
  exits 0 scn audit --out found -- "${JAVA[@]}" -version
  holds test "$(ls found)" = finding-mine.scn
}

test_a_rejected_archive_leaves_a_hole_on_17() { finds_the_hole 17.0.18; }
test_a_rejected_archive_leaves_a_hole_on_21() { finds_the_hole 21.0.10; }

test_a_rejected_archive_leaves_no_hole_on_25() {
  make_archive 25.0.2
  is_quiet -XX:SharedArchiveFile=app.jsa -cp copy.jar
  out_has 'The top archive failed to load'
}

test_an_aot_cache_is_quiet_on_25() {
  java_of 25.0.2
  "$JDKS/17.0.18/bin/jar" cf a.jar -C "$CLASSES" .
  is_quiet -XX:AOTCacheOutput=app.aot -cp a.jar
  is_quiet -XX:AOTMode=on -XX:AOTCache=app.aot -cp a.jar
}

test_the_stack_that_outlives_the_jvm_is_no_finding() {
  java_of 25.0.2
  is_quiet -Xss64m # too large for glibc to keep
}

test_deep_stacks_are_counted_on_25() {
  java_of 25.0.2
  exits 0 scn audit -- "${JAVA[@]}" -Xint Work deep
}

test_touching_stacks_hide_each_other_on_26() {
  can_test 26 || return 0
  java_of 26
  exits 1 scn audit --out found -- "${JAVA[@]}" -Xint -XX:+UnlockDiagnosticVMOptions \
    -XX:-THPStackMitigation Work deep
  out_has '1. Resident stack pages that are not counted'
  out_has '    thread_native_entry(Thread*)'
  out_has '1 finding in'
  exits 0 scn run found
  exits 1 scn run --jvm "$JDKS/26" found
  out_has 'expect mtThreadStack.mmap.committed'
  exits 0 scn run --jvm "$JDKS/25.0.2" found
}

test_only_new_findings_set_the_status_if_asked() {
  make_archive 21.0.10
  exits 0 scn audit --only-new -- "${JAVA[@]}" -XX:SharedArchiveFile=app.jsa -cp copy.jar Work churn
  out_has '1. Reserved but not mapped'
  out_has '; 1 is known'
  exits 1 scn audit --only-new -- "${JAVA[@]}" "${WHITE_BOX[@]}" Misuse commit
}

test_each_known_defect_is_on_the_defects_page() {
  local name count=0
  while read -r name; do
    count=$((count + 1))
    holds grep -qF "$name" <(tr '\n' ' ' <"$SOURCE/docs/defects.md")
  done < <(sed -n 's/^#define [A-Z_]*_DEFECT "\(.*\)"$/\1/p' "$SOURCE/harness/record/findings.h")
  holds test $count -ge 4
}

test_the_class_space_without_a_tag_is_found() { # JDK-8318089
  java_of 17.0.3
  exits 1 scn audit --only-new -- "${JAVA[@]}" -XX:NativeMemoryTracking=detail -Xshare:off -version
  holds grep -q '^1\. No tag after start-up: 1G in .* under mtNone$' "$OUT"
  out_has '    Metaspace::global_initialize()'
}

test_a_jvm_that_dumps_an_archive_is_checked_as_it_leaves() {
  java_of 21.0.10
  exits 0 scn audit --only-new -- "${JAVA[@]}" -Xshare:dump -XX:SharedArchiveFile=a.jsa \
    -XX:SharedClassListFile=/dev/null
  out_has 'This is a known defect: "The buffer of a dump has no tag"'
}

# silence SYMBOL...: in ./jdk, each function returns at once. Code has the same offsets in the file.
silence() {
  local symbol library=jdk/lib/server/libjvm.so code='\x31\xc0\xc3' # return 0
  [[ $HOSTTYPE != aarch64 ]] || code='\0\0\x80\xd2\xc0\x03\x5f\xd6'
  for symbol; do
    printf '%b' "$code" | dd of=$library bs=1 conv=notrunc status=none \
      seek=$((16#$(nm $library | awk -v name="$symbol" '$3 == name { print $1 }')))
  done
}

test_callers_that_forget_the_tracker_are_found() {
  copy_jdk 25.0.2
  silence _ZN4ZNMT6commitE15zbacking_offsetm _ZN6Thread32unregister_thread_stack_with_NMTEv
  exits 1 scn audit --only-new -- "${JAVA[@]}" -XX:+UseZGC Work churn
  out_has "A committed heap that differs from ZGC's file, under mtJavaHeap"
  out_has 'The stack of a thread that has ended: 1M in'
  silence _ZN4ZNMT7reserveE15zaddress_unsafem
  exits 1 scn audit -- "${JAVA[@]}" -XX:+UseZGC -version
  holds grep -qE '^[0-9]\. Mapped by libjvm.so but not tracked: [0-9]+G in' "$OUT"
  holds grep -qE '^    ZVirtualMemory.*\+0x' "$OUT"
}

test_a_broken_walker_is_found() {
  copy_jdk 25.0.2
  silence _ZN2os16get_native_stackEPPhii
  exits 1 scn audit -- "${JAVA[@]}" -version
  out_has '1. Call stacks that are mostly empty or cut short'
}

# No caller of the tracker holds the lock that stands in for the map's here.
test_a_call_without_the_lock_is_found() {
  java_of 25.0.2
  SCN_RENAMED=NmtVirtualMemory_lock=Heap_lock exits 1 scn audit -- "${JAVA[@]}" -version
  out_has '1. A change of the map without its lock'
}

test_the_last_line_has_the_memory_that_nmt_cannot_see() {
  java_of 25.0.2
  local line='s/^Resident at shutdown: \([0-9]*\)MB. NMT counts \([0-9]*\)MB .* \([0-9]*\)MB$/\1 \2 \3/p'
  local resident counted rest
  exits 0 scn audit -- "${JAVA[@]}" -XX:+UseSerialGC -Xms256m -XX:+AlwaysPreTouch Work leak
  read -r resident counted rest < <(tail -1 "$OUT" | sed -n "$line")
  holds test "$counted" -ge 256 -a "$counted" -lt 340 -a "$rest" -ge 100
  holds test "$resident" = $((counted + rest))
}

test_jvms_that_start_in_turn_are_each_audited() {
  java_of 25.0.2
  # shellcheck disable=SC2016
  exits 1 scn audit -- sh -c '"$@" -version; exec "$@" Misuse commit' sh "${JAVA[@]}" "${WHITE_BOX[@]}"
  out_has '0 findings in'
  holds grep -q '^JVM 2: .* Misuse commit$' "$OUT"
  out_has "1. A call that breaks the tracker's rules"
}

test_a_jvm_that_ran_unwatched_is_named() {
  java_of 25.0.2
  # The second starts once the first has said that it runs.
  # shellcheck disable=SC2016
  exits 0 scn audit -- bash -c 'coproc "$@" Work wait; read -r _ <&"${COPROC[0]}"
    "$@" -version; echo >&"${COPROC[1]}"; wait' bash "${JAVA[@]}"
  holds grep -q '^scn: not audited: .* -version$' "$ERR"
  err_has 'it started while another JVM was being followed'
}

test_a_jvms_own_child_is_named() {
  java_of 25.0.2
  exits 0 scn audit -- "${JAVA[@]}" Work parent
  holds grep -q '^scn: not audited: .* Work wait$' "$ERR"
}

misuse() {
  java_of 25.0.2
  exits 1 scn audit --out found -- "${JAVA[@]}" "${WHITE_BOX[@]}" Misuse "$1"
}

test_a_call_that_breaks_the_rules_is_found() {
  misuse commit
  out_has 'The reference refuses it: crosses-regions.'
  exits 1 scn run found
  out_has crosses-regions
}

test_a_wrong_figure_is_found_with_a_scenario_that_shows_it() {
  misuse release
  out_has 'After this call mmap.committed is 1048576, and should be 0.'
  exits 0 scn run found
  exits 1 scn run --jvm "$JDKS/25.0.2" found
}

test_an_interrupted_server_passes() {
  java_of 25.0.2
  start_waiting "$SCN" audit -- "${JAVA[@]}" Work wait
  kill -TERM "$SCN_PID"
  ends_with 0
  out_has 'shut down'
  out_has '0 findings'
}

test_a_signal_excuses_no_other_end() {
  java_of 25.0.2
  # shellcheck disable=SC2016
  start_waiting "$SCN" audit -- sh -c 'trap "" HUP; "$@"; exit 3' sh "${JAVA[@]}" Work wait
  kill -HUP "$SCN_PID"
  exec 3>&-
  ends_with 2
  err_has 'failed with status 3'
}

test_a_signal_to_the_group_arrives_once() {
  # shellcheck disable=SC2016
  start_waiting setsid "$SCN" audit -- bash -c 'trap "echo TERM" TERM; trap "echo USR2" USR2; echo $$
    while read -rt 0.05 _; (($? > 128)); do :; done'
  kill -TERM -- "-$SCN_PID"
  local line
  read -r -u 4 line && holds test "$line" = TERM
  kill -USR2 "$SCN_PID"
  read -r -u 4 line && holds test "$line" = USR2
  exec 3>&-
  ends_with 2
  out_lacks TERM
}

test_a_crash_is_no_pass_though_the_script_hides_it() {
  java_of 25.0.2
  # shellcheck disable=SC2016
  exits 2 scn audit -- sh -c '"$@" -version; "$@" Work crash; true' sh "${JAVA[@]}"
  err_has 'a JVM crashed or was killed'
}

test_a_run_that_failed_is_no_pass() {
  java_of 25.0.2
  exits 2 scn audit -- "${JAVA[@]}" NoSuchClass
  err_has 'failed with status 1'
  exits 2 scn audit -- "${JAVA[@]}" -XX:NativeMemoryTracking=off -version
  err_has 'never started its tracker'
  exits 2 scn audit -- true
  exits 2 scn audit java
  exits 2 scn audit --out /dev/null/found -- "${JAVA[@]}" -version
  err_has 'cannot make the folder'
}

run_tests
