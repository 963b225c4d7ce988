#!/usr/bin/env bash
# Live scenarios: what scn makes of a JVM that fails, hangs or is interrupted, and each command.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 11.0.30 17.0.3 17.0.18 21.0.10 25.0.2
JDK=$JDKS/25.0.2
JAVA='java -XX:+UseSerialGC -Xint -Xmx32m'

write() { printf '%s\n' "${@:2}" >"$1"; }
# The JVMs of this test, which are known by the folder that they run in.
own_jvms() { find /proc/[0-9]*/cwd -maxdepth 0 -lname "$PWD/tmp/scn-live-*" -printf '%h\n' 2>/dev/null | cut -d / -f 3; }
is_tidy() { [[ -z $(own_jvms) && -z $(ls tmp) ]]; }
listens() { [[ -S /tmp/.java_pid$(own_jvms) ]]; }

eventually() {
  local deadline=$((SECONDS + 60))
  while ((SECONDS < deadline)); do
    ! "$@" || return 0
    sleep 0.1
  done
  fail "never holds: $*"
}

test_it_is_skipped_without_a_whole_jdk_of_17_or_later() {
  write a.scn "$JAVA"
  exits 77 scn run a.scn
  out_has 'needs --jvm'
  exits 77 scn run --jvm "$JDK/lib/jvm/lib/server/libjvm.so" a.scn
  out_has 'needs a whole JDK'
  exits 77 scn run --jvm "$JDKS/11.0.30" a.scn
  out_has 'needs JDK 17 or later'
}

test_commands_that_cannot_take_one_say_so() {
  write a.scn "$JAVA"
  exits 2 scn trace a.scn
  err_has 'a.scn is a live scenario'
  exits 2 scn shrink --jvm "$JDK" a.scn
  err_has 'a.scn is a live scenario'
  exits 2 scn export --jtreg a.scn
  err_has 'a.scn is a live scenario'
}

test_a_failure_has_the_figure_and_the_outcome_does_not() {
  write a.scn "$JAVA \"-Dwords=a  b\" -Dmark=#1 # a comment" 'expect mtJavaHeap.mmap.reserved == 1' \
    'expect total.malloc.overhead > 0' 'jcmd VM.system_properties' 'expect-line "words=a b"'
  exits 1 scn show --jvm "$JDK" a.scn
  err_has 'expected 1, found 33554432'
  err_has 'words=a  b'
  err_has 'mark=\#1'
  write wanted '=== expect mtJavaHeap.mmap.reserved == 1' 'does not hold' \
    '=== expect total.malloc.overhead > 0' holds '=== expect-line "words=a b"' holds \
    "=== $JAVA \"-Dwords=a  b\" -Dmark=#1" 'the laws hold'
  same_file wanted "$OUT"
}

test_nothing_passes_by_absence() {
  write command.scn "$JAVA" 'jcmd VM.native_memroy' 'expect-no-line Unknown'
  write site.scn "$JAVA" 'expect mtGC.malloc.size == 0 site=NoSuchFunction'
  write off.scn 'level off' "$JAVA" 'expect mtGC.malloc.size == 0'
  write start.scn 'java -XX:+NoSuchOption'
  write status.scn "$JAVA" 'exit 1'
  exits 1 scn run --jvm "$JDK" .
  out_has '0 passed, 5 failed'
  out_has 'the JVM refuses the command: java.lang.IllegalArgumentException'
  out_has 'no site of any tag has these frames'
  out_has 'Native memory tracking is not enabled'
  out_has "Unrecognized VM option 'NoSuchOption'"
  out_has 'the JVM ended with status 0'
}

# JDK-8263378: the JVM is at fault, and not scn.
test_a_jvm_that_ignores_its_level_fails() {
  write a.scn 'java launcher=jni -XX:+UseSerialGC -Xint'
  exits 1 scn run --jvm "$JDKS/17.0.3" a.scn
  out_has 'the JVM ignores its level'
}

test_options_from_the_environment_are_left_out() {
  write a.scn "$JAVA" 'expect mtJavaHeap.mmap.reserved == 32M'
  _JAVA_OPTIONS=-Xmx64m exits 0 scn run --jvm "$JDK" a.scn
}

# HotSpot opens a file of flags as it opens its debug file.
test_the_jvm_sees_no_debug_file() {
  local name
  for name in flags libjvm.debuginfo; do
    write "$name" MaxHeapSize=33554432
    write "$name.scn" "java -XX:+UseSerialGC -Xint \"-XX:Flags=$PWD/$name\"" \
      'expect mtJavaHeap.mmap.reserved == 32M'
  done
  exits 0 scn run --jvm "$JDK" flags.scn
  exits 1 scn run --jvm "$JDK" libjvm.debuginfo.scn
}

test_pins_and_baselines_hold_it() {
  mkdir s
  write s/a.scn 'xfail jdk25 "it is a test"' "$JAVA" 'expect total.malloc.size == 1'
  exits 0 scn bless --jvm "$JDK" s
  exits 0 scn run --jvm "$JDK" s
  out_has '1 xfailed'
  exits 0 scn bless --jvm "$JDK" --baseline stored s
  exits 0 scn run --jvm "$JDK" --baseline stored s
  sed -i 's/the laws hold/another outcome/' s/a.jdk25.xfail
  exits 1 scn run --jvm "$JDK" s
  out_has 'not the pinned outcome'
}

test_a_build_does_not_differ_from_itself() {
  write a.scn "$JAVA" 'work threads 2'
  exits 0 scn compare --from "$JDK" --to "$JDK" a.scn
  out_has 'Nothing differs in 1 scenario'
}

test_compare_names_a_function_that_changed_its_tag() {
  write a.scn 'java -XX:+UseG1GC -Xint -Xmx32m'
  exits 1 scn compare --from "$JDKS/17.0.18" --to "$JDKS/21.0.10" a.scn
  out_has 'metaspace::CommitMask::CommitMask: mtInternal became mtMetaspace'
}

# Such a JVM waits for a file to be deleted.
test_a_hang_leaves_nothing_behind() {
  mkdir tmp
  write a.scn 'java -XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup'
  TMPDIR=$PWD/tmp exits 1 scn run --timeout 1 --jvm "$JDK" a.scn
  out_has 'the JVM hung'
  holds is_tidy
}

test_a_killed_scn_leaves_nothing_behind() {
  local jvm
  mkdir tmp
  write a.scn "$JAVA" 'repeat 1000000' 'work threads 1' 'work threads 0' end
  TMPDIR=$PWD/tmp "$SCN" run --jvm "$JDK" a.scn &
  eventually listens
  jvm=$(own_jvms)
  kill -KILL $!
  eventually is_tidy
  eventually test ! -e "/tmp/.java_pid$jvm" -a ! -e "/tmp/hsperfdata_$(id -un)/$jvm"
}

test_a_cache_that_cannot_be_written_is_no_outcome() {
  touch file
  write a.scn "$JAVA"
  XDG_CACHE_HOME=$PWD/file exits 2 scn run --jvm "$JDK" a.scn
  out_has "the workload cannot be compiled: $PWD/file/scn"
}

test_the_workload_is_compiled_once() {
  write a.scn "$JAVA"
  cp a.scn b.scn
  XDG_CACHE_HOME=$PWD/cache exits 0 scn run -j 2 --jvm "$JDK" a.scn b.scn
  holds test "$(find cache -type f | wc -l)" = 1
}

run_tests
