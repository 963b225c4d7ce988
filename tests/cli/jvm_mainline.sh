#!/usr/bin/env bash
# The releases from Debian's archive, and the newer C runtime that they are loaded under.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# ci/mainline reports a release that is missing, or whose build has moved on.
mapfile -t RELEASES < <(profiled_jdks | grep -vF .)
if ((${#RELEASES[@]} == 0)); then
  echo "no mainline release has its profile's build in $JDKS; see ci/mainline"
  exit 77
fi
JDK=$JDKS/${RELEASES[-1]}
PEAK=$SOURCE/scenarios/regions/mmap-peak.scn

test_scn_and_the_scripts_agree_on_the_build() {
  local release
  for release in "${RELEASES[@]}"; do
    exits 0 scn run --jvm "$JDKS/$release/bin/java" "$PEAK"
    holds test ! -s "$ERR"
  done
}

# Naming the library leaves out the live scenarios, which ctest runs on each JDK anyway.
test_nine_in_ten_scenarios_really_run() {
  local release all
  all=$(find "$SOURCE/scenarios" -name '*.scn' -not -path '*/scenarios/live/*' | wc -l)
  for release in "${RELEASES[@]}"; do
    exits 0 scn run -v --jvm "$JDKS/$release/lib/server/libjvm.so" "$SOURCE/scenarios"
    holds test $(($(grep '^skip' "$OUT" | grep -vc /scenarios/live/) * 10)) -le "$all"
  done
}

test_its_java_starts_other_programs() {
  cat >Start.java <<'JAVA'
class Start {
  public static void main(String[] command) throws Exception {
    System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
  }
}
JAVA
  exits 0 "$JDK/bin/javac" Start.java
  exits 0 "$JDK/bin/java" Start "$JDK/bin/java" Start sh -c 'echo from the system'
  out_has 'from the system'
}

test_a_copy_is_told_how_to_get_a_runtime() {
  # No machine has a runtime of this version.
  LC_ALL=C sed 's/GLIBC_2\.34\x00/GLIBC_9.99\x00/' "$JDK/lib/server/libjvm.so" >libjvm.so
  exits 2 scn run --jvm libjvm.so "$PEAK"
  err_has "not found"
  err_has 'It needs a newer C runtime. Set SCN_RUNTIME'
  cp "$JDK/lib/server/libjvm.so" .
  ln -s "$JDK/runtime" 'a runtime'
  SCN_RUNTIME='a runtime' exits 0 scn run --jvm libjvm.so "$PEAK"
  out_has '1 passed'
}

test_a_runtime_that_is_none() {
  SCN_RUNTIME=$PWD exits 2 scn run --jvm "$JDK" "$PEAK"
  err_has "SCN_RUNTIME: $PWD is no C runtime"
  local loader
  loader=$(basename "$JDK"/runtime/ld*.so.[0-9])
  echo text >"$loader"
  chmod +x "$loader"
  SCN_RUNTIME=$PWD exits 2 scn run --jvm "$JDK" "$PEAK"
  err_has "the C runtime in $PWD does not start"
}

run_tests
