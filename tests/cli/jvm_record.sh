#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 11.0.30 17.0.18 21.0.2 21.0.10 25.0.2
# shellcheck source=tests/data/live/lib.sh
source "$SOURCE/tests/data/live/lib.sh"

has_line() { grep -qE -- "$1" run.scn || fail "the recording lacks a line like: $1"; }
lacks_line() { ! grep -qE -- "$1" run.scn || fail "the recording has a line like: $1"; }

# records VERSION FLAG...: records the workload, and replays it to the JVM's own figures.
records() {
  java_of "$1"
  exits 0 scn record --out run.scn -- "${JAVA[@]}" "${@:2}" Work churn
  out_has churned
  holds test "$(grep -c '^malloc b[0-9]* 12344 tag=mtOther' run.scn)" = 16
  has_line '^expect mtOther.malloc.size == [1-9]'
  has_line '^expect mtCompiler.arena.count == '
  has_line '^expect mtJavaHeap.mmap.committed == [1-9]'
  has_line '^thread-end '
  lacks_line 'JVM passed|scn-recorder'
  exits 0 scn run run.scn
  out_has '1 passed'
}

records_each_collector() {
  local collector
  for collector in G1 Serial Parallel Z; do
    records "$1" "-XX:+Use${collector}GC"
    has_line "^profiles $2\$"
  done
}

test_17_replays_exactly() { records_each_collector 17.0.18 jdk17; }
test_21_replays_exactly() { records_each_collector 21.0.10 jdk21; }

test_25_replays_exactly() {
  records_each_collector 25.0.2 jdk25
  has_line '^file f1 title="ZGC heap backing file"$'
  has_line '^file-alloc f1 .* tag=mtJavaHeap site=s'
  has_line '^site s[0-9]+ "Threads::create_vm\(.*\)\+0x[0-9a-f]+" .*"JavaMain\+0x[0-9a-f]+ in libjli.so"'
}

test_28_replays_exactly() {
  can_test 28 || return 0
  records_each_collector 28 jdk28
}

test_a_figure_that_a_build_lacks_is_left_out() {
  records 21.0.2 -XX:+UseZGC -XX:+ZGenerational
  lacks_line mmap.peak
}

test_the_figures_are_those_of_the_jvms_own_report() {
  java_of 25.0.2
  exits 0 scn record --out run.scn -- "${JAVA[@]}" -XX:+UnlockDiagnosticVMOptions \
    -XX:+PrintNMTStatistics Work churn
  has_line '^commit .* # found resident$'
  has_line '^report exit$'
  out_lacks scn-recorder
  local heap other
  heap=$(sed -n 's/^- *Java Heap (reserved=[0-9]*, committed=\([0-9]*\)).*/\1/p' "$OUT")
  other=$(sed -n 's/^- *Other (reserved=\([0-9]*\),.*/\1/p' "$OUT")
  printf 'expect mtJavaHeap.mmap.committed == %s\nexpect mtOther.malloc.size == %s\n' \
    "$heap" "$other" >>run.scn
  exits 0 scn run run.scn
  exits 0 scn record --regions-only --out run.scn -- "${JAVA[@]}" -version
  holds test ! -e run.jdk25.golden
}

test_baselines_and_reports_are_recorded_in_order() {
  java_of 21.0.10
  start_waiting "$SCN" record --out run.scn -- "${JAVA[@]}" -XX:+UseSerialGC Work wait
  printf 'VM.native_memory %s\n' baseline 'summary scale=MB' detail 'summary.diff scale=b' >commands
  exits 0 "$JDKS/21.0.10/bin/jcmd" "$JVM_PID" -f commands
  exec 3>&-
  ends_with 0
  same_file <(printf '%s\n' baseline 'report '{'summary scale=MB',detail,'summary.diff scale=1'}) \
    <(grep -E '^(baseline|report)' run.scn)
  holds grep -qE '\]Threads::create_vm\(.*\)\+0x[0-9a-f]+$' run.jdk21.golden
  holds test "$(grep -c '+0x[0-9a-f]*+0x' run.jdk21.golden)" = 0
  exits 0 scn run run.scn
}

# step COMMAND: runs the manual's line that starts with `scn COMMAND`.
step() { JAVA_HOME=$JDKS/25.0.2 eval "$(grep -m1 "^scn $1 " "$SOURCE/docs/live-jvms.md")"; }

test_the_manuals_walk_ends_in_a_test_that_fails() {
  java_of 25.0.2
  mkdir bin
  printf '#!/bin/sh\nexec %s\n' "${JAVA[*]@Q} ${WHITE_BOX[*]@Q} -Xint -XX:+UseSerialGC Misuse two-tags" >bin/java
  chmod +x bin/java
  PATH=$PWD/bin:$PATH start_waiting step record
  exits 0 "$JDKS/25.0.2/bin/jcmd" "$JVM_PID" VM.native_memory baseline
  echo >&3
  read -r -u 4 _
  exits 0 "$JDKS/25.0.2/bin/jcmd" "$JVM_PID" VM.native_memory detail.diff
  exec 3>&-
  ends_with 0
  exits 1 step run
  out_has 'report detail.diff'
  exits 0 step shrink
  holds test "$(grep -vc '^#' short.scn)" = 5
  exits 0 step export
  exits 0 "$JDKS/25.0.2/bin/javac" -J-XX:TieredStopAtLevel=1 -cp "$CLASSES" ShortTest.java
  exits 1 "${JAVA[@]}" "${WHITE_BOX[@]}" -XX:NativeMemoryTracking=detail -cp . ShortTest
  err_has ': expected '
}

test_a_forked_child_is_left_alone() {
  exits 0 "$JDKS/25.0.2/bin/javac" -J-XX:TieredStopAtLevel=1 -d . "$SOURCE/tests/data/live/Fork.java"
  # With one mutator and no collection, no thread that the child lacks can hold a lock.
  exits 0 timeout 120 "$SCN" record --out run.scn -- "$JDKS/25.0.2/bin/java" -Xint -XX:+UseSerialGC \
    -Xmn128m -XX:-UsePerfData --enable-native-access=ALL-UNNAMED Fork
  out_has child
  has_line '^malloc b[0-9]+ 22224 '
  lacks_line '^malloc b[0-9]+ 11112 '
  exits 0 scn run run.scn
}

test_regions_alone_replay_on_both_sides_and_shrink() {
  java_of 21.0.10
  exits 0 scn record --regions-only --out run.scn -- "${JAVA[@]}" -XX:+UseSerialGC Work churn
  lacks_line 'malloc|arena'
  exits 0 scn run run.scn
  exits 0 scn run --jvm "$JDKS/21.0.10" run.scn
  printf 'reserve extra 8K tag=mtSafepoint\nexpect mtSafepoint.mmap.reserved == 8K\n' >>run.scn
  exits 1 scn run run.scn
  out_has 'expect mtSafepoint.mmap.reserved == 8K'
  exits 0 scn shrink run.scn
  holds test "$(wc -l <"$OUT")" -lt 40
}

test_a_level_on_the_command_line_holds() {
  records 25.0.2 -XX:NativeMemoryTracking=summary
  has_line '^level summary$'
  lacks_line 'site'
}

test_input_output_and_status_pass_through() {
  java_of 25.0.2
  exits 7 scn record --out run.scn -- "${JAVA[@]}" Work echo <<<'typed in'
  holds test "$(cat "$OUT")" = 'typed in'
  err_has 'to standard error'
  exits 0 scn run run.scn
}

test_a_signal_reaches_the_jvm() {
  java_of 25.0.2
  start_waiting "$SCN" record --out run.scn -- "${JAVA[@]}" Work wait
  kill -TERM "$SCN_PID"
  ends_with 143
  out_has 'shut down'
  has_line 'as it exited'
  exits 0 scn run run.scn
}

test_a_killed_jvm_leaves_a_file_that_runs() {
  java_of 21.0.10
  start_waiting "$SCN" record --out run.scn -- "${JAVA[@]}" Work wait
  kill -KILL "$JVM_PID"
  ends_with 137
  err_has 'the JVM did not exit normally'
  has_line '^expect mtJavaHeap.mmap.reserved == 256M$'
  exits 0 scn run run.scn
}

test_a_crashed_jvm_leaves_a_file_that_runs() {
  java_of 17.0.18
  exits 1 scn record --out run.scn -- "${JAVA[@]}" Work crash
  out_has SIGSEGV
  has_line '^expect total.malloc.size == [1-9]'
  exits 0 scn run run.scn
}

test_the_command_goes_on_if_scn_is_killed() {
  java_of 25.0.2
  # shellcheck disable=SC2016
  start_waiting "$SCN" record --out run.scn -- sh -c '"$@" Work wait; "$@" Work churn' sh "${JAVA[@]}"
  kill -KILL "$SCN_PID"
  exec 3>&-
  timeout 60 cat <&4 >"$OUT"
  out_has 'shut down'
  out_has churned
  holds test ! -s "$ERR"
}

test_children_and_later_jvms_are_left_alone() {
  java_of 25.0.2
  # shellcheck disable=SC2016
  exits 0 scn record --out run.scn -- \
    sh -c 'export LD_PRELOAD=$LD_PRELOAD:libm.so.6; "$@" Work child && "$@" -Xmx64m Work churn' \
    sh "${JAVA[@]}"
  holds test "$(grep -c '^libm.so.6 null$' "$OUT")" = 2
  holds grep -qE 'NativeMemoryTracking += off' "$OUT"
  out_has churned
  holds test "$(grep -c '^malloc b[0-9]* 12344 ' run.scn)" = 0
  has_line '^expect mtJavaHeap.mmap.reserved == 256M$'
  holds grep -q '^scn: took JVM 1: .* Work child$' "$ERR"
  holds grep -q '^scn: not recorded: .* Work churn$' "$ERR"
  err_has '  --nth 2 records it'
  exits 0 scn run run.scn
}

test_a_later_jvm_can_be_taken() {
  java_of 25.0.2
  # shellcheck disable=SC2016
  local script=(sh -c '"$@" -version; "$@" -Xmx64m -version' sh "${JAVA[@]}")
  exits 0 scn record --nth 2 --regions-only --out run.scn -- "${script[@]}"
  has_line '^expect mtJavaHeap.mmap.reserved == 64M$'
  exits 2 scn record --nth 3 --out run.scn -- "${script[@]}"
  err_has 'there is no JVM 3, as sh started only 2'
}

test_a_limit_stops_the_recording_and_not_the_jvm() {
  java_of 25.0.2
  exits 0 scn record --operations 9000 --out run.scn -- "${JAVA[@]}" Work churn
  out_has churned
  err_has 'that is the limit'
  has_line 'stopped here, at its limit'
  local operations
  operations=$(grep -cvE '^(#|$|site|expect|level|profiles)' run.scn)
  holds test "$operations" -le 9000 -a "$operations" -gt 5000
  exits 0 scn run run.scn
}

test_a_run_that_is_not_recorded_spares_the_file() {
  echo 'my own' >run.scn
  java_of 25.0.2
  exits 2 scn record --out run.scn -- "${JAVA[@]}" -XX:NativeMemoryTracking=off Work churn
  err_has 'never started its tracker'
  exits 2 scn record --out run.scn -- true
  err_has 'was not seen to load a libjvm.so'
  exits 2 scn record --out new.scn -- ./no-java
  err_has 'cannot run ./no-java'
  java_of 11.0.30
  exits 2 scn record --out new.scn -- "${JAVA[@]}" -version
  err_has 'it is JDK 11.0.30, and 17 or later is needed'
  holds test "$(cat run.scn)" = 'my own' -a ! -e new.scn
}

test_a_file_that_cannot_be_written_is_an_error() {
  java_of 25.0.2
  exits 2 scn record --out no/run.scn -- "${JAVA[@]}" Work churn
  err_has 'cannot write no/run.scn'
  out_lacks churned
  exits 2 scn record --out /dev/full -- "${JAVA[@]}" Work churn
  err_has 'cannot write /dev/full: No space'
  out_has churned
  # shellcheck disable=SC2016
  exits 2 bash -c 'ulimit -f 300; exec "$@"' bash "$SCN" record --out run.scn -- "${JAVA[@]}" Work churn
  err_has 'cannot write run.scn: File too large'
  out_has churned
  holds test "$(wc -c <run.scn)" -gt 300000 -a -z "$(tail -c1 run.scn)"
}

test_each_missing_function_is_named() {
  copy_jdk 25.0.2
  LC_ALL=C sed 's/9deaccountE/9deaccounXE/g; s/9make_fileE/9make_filXE/g' \
    "$JDKS/25.0.2/lib/jvm/lib/server/libjvm.so" >jdk/lib/server/libjvm.so
  exits 2 scn record --out run.scn -- "${JAVA[@]}" Work churn
  err_has 'this build lacks MallocTracker::deaccount'
  err_has 'this build lacks MemoryFileTracker::Instance::make_file'
  out_lacks churned
  SCN_RENAMED=deaccount=deaccounX,make_file=make_filX \
    exits 0 scn record --out run.scn -- "${JAVA[@]}" Work churn
  exits 0 scn run run.scn
}

test_an_installed_scn_finds_its_recorder() {
  exits 0 cmake --install "$BUILD/harness" --prefix "$PWD/with blank"
  java_of 25.0.2
  exits 0 'with blank/bin/scn' record --regions-only --out run.scn -- "${JAVA[@]}" -version
  find 'with blank' -name scn-recorder.so -delete
  exits 2 'with blank/bin/scn' record --out run.scn -- "${JAVA[@]}" -version
  err_has 'scn-recorder.so: No such file'
}

test_wrong_usage() {
  exits 2 scn record --out run.scn java -version
  err_has "then '--', then the command"
  exits 2 scn record --out run.scn java -- -version
  exits 2 scn record -- java -version
  err_has 'needs --out FILE'
  exits 2 scn record --operations 0 --out run.scn -- java
  exits 2 scn record --regions --out run.scn -- java
  exits 0 scn record --help
  out_has '--regions-only'
}

run_tests
