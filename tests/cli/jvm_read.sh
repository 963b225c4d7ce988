#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 25.0.2

test_what_jcmd_prints_comes_back_byte_for_byte() {
  local bin=$JDKS/25.0.2/lib/jvm/bin pid request
  cat >Idle.java <<'END'
class Idle {
  public static void main(String[] arguments) throws Exception {
    System.out.println(ProcessHandle.current().pid());
    System.in.read();
  }
}
END
  # The JVM ends when its standard input closes, so it cannot outlive this test.
  coproc JVM { "$bin/java" -Xmx64m -XX:NativeMemoryTracking=detail Idle.java; }
  read -r -t 120 -u "${JVM[0]}" pid || fail 'the JVM did not start'
  exits 0 "$bin/jcmd" "$pid" VM.native_memory baseline
  for request in summary 'detail scale=1' 'summary.diff scale=MB' detail.diff; do
    "$bin/jcmd" "$pid" "VM.native_memory $request" >answer
    exits 0 scn read answer --profile jdk25
    sed 1d answer >expected
    same_file expected "$OUT"
    out_has 'Java Heap (reserved='
  done
}

run_tests
