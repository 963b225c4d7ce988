# shellcheck shell=bash
# Sourced by the tests of `scn record` and `scn audit`, after tests/cli/lib.sh.

if "$SCN" audit -- true 2>&1 | grep 'built without Zydis'; then
  [[ -z ${CI:-} ]] || exit 1
  exit 77
fi

CLASSES=$(mktemp -d)
trap 'rm -rf "$CLASSES"' EXIT
"$JDKS/17.0.18/bin/javac" -J-XX:TieredStopAtLevel=1 -XDignore.symbol.file -d "$CLASSES" \
  "$SOURCE"/tests/data/live/{Work,Misuse}.java \
  "$SOURCE/tests/data/jtreg/test/lib/jdk/test/whitebox/WhiteBox.java" || exit 1
# shellcheck disable=SC2034
WHITE_BOX=("-Xbootclasspath/a:$CLASSES" -XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI -XX:+DisplayVMOutputToStderr)

# java_of VERSION: sets JAVA to the start of a command that finds the test programs.
# shellcheck disable=SC2034
java_of() { JAVA=("$JDKS/$1/bin/java" -Xmx256m -XX:-CreateCoredumpOnCrash -cp "$CLASSES"); }

# can_test RELEASE: has_mainline, saying so when it has not.
can_test() {
  has_mainline "$1" && return
  echo "NOT TESTED: $JDKS/$1 is missing, or is not the build that its profile describes"
  return 1
}

# copy_jdk VERSION: makes ./jdk, whose libjvm.so may be changed. A launcher finds its JDK from where
# it and its libjli.so really lie, so those are copied too.
# shellcheck disable=SC2034
copy_jdk() {
  local file home=$JDKS/$1/lib/jvm
  mkdir jdk
  cp -rs "$home"/* jdk
  for file in bin/java lib/libjli.so lib/server/libjvm.so; do
    cp --remove-destination "$home/$file" "jdk/$file"
  done
  JAVA=(env "LD_LIBRARY_PATH=$JDKS/$1/lib" jdk/bin/java -Xmx256m -cp "$CLASSES")
}

# start_waiting COMMAND...: starts a command that runs `Work wait`, in the background. Sets SCN_PID
# and JVM_PID, and leaves the rest of its output to be read from descriptor 4.
start_waiting() {
  mkfifo input output
  "$@" <input >output 2>"$ERR" &
  SCN_PID=$!
  exec 3>input 4<output
  read -r -t 120 -u 4 JVM_PID || fail 'the JVM did not start'
  holds test -d "/proc/$JVM_PID"
}

# ends_with STATUS: waits for that command.
ends_with() {
  local status=0
  cat <&4 >"$OUT"
  wait "$SCN_PID" || status=$?
  [[ $status == "$1" ]] || fail "exit status $status, expected $1"
}
