#!/usr/bin/env bash
# What scn export prints is compiled and run on real JVMs, with a WhiteBox class of our own.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 25.0.2

# compile SCENARIO: sets $class and $options, the latter from the test's own @run line.
compile() {
  exits 0 scn export --jtreg "$1"
  class=$(sed -n 's/^public class \(\w*\) {$/\1/p' "$OUT")
  read -ra options < <(sed -n 's|^ \* @run main/othervm ||p' "$OUT")
  cp "$OUT" "$class.java"
  exits 0 "$JDKS/25.0.2/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding ascii -Xlint:all -Werror -d . \
    "$class.java" "$SOURCE/tests/data/jtreg/test/lib/jdk/test/whitebox/WhiteBox.java"
  mkdir classes
  mv "$class.class" classes
}

run_on() { "$JDKS/$1/bin/java" -XX:TieredStopAtLevel=1 -cp classes "${options[@]}"; }

passes_on_28() {
  if has_mainline 28; then
    exits 0 run_on 28
    out_has 'Total: '
  else
    echo 'NOT TESTED: the build of JDK 28 that its profile describes is not here'
  fi
}

test_the_middle_release_fails_on_25_and_passes_on_28() {
  compile "$SOURCE/scenarios/defects/middle-release.scn"
  holds test "$class" = MiddleReleaseTest
  exits 1 run_on 25.0.2
  # The last commit is listed twice.
  holds grep -qE 'committed: expected .*, found .*, (0x\w+ - 0x\w+), \1\}' "$ERR"
  passes_on_28
}

test_jtreg_takes_the_header() {
  cp -r "$SOURCE"/tests/data/jtreg/. .
  printf '%s\n' 'reserve r 1M tag=test' 'commit r+4K 8K' 'report detail' >a.scn
  scn export --jtreg a.scn >ATest.java
  holds grep -q vm.pageSize ATest.java
  exits 0 jtreg -jdk:"$JDKS/25.0.2" -timeoutFactor:20 -agentvm -noreport -verbose:summary ATest.java
  out_has 'Passed: ATest.java'
}

test_regions_and_blocks_pass_on_both() {
  cat >'2 "odd" name.scn' <<'END'
# Hostile words: \u000a System.exit(3); */ @run é 😀 \
reserve class 1M tag=mtTest
reserve a.b-c 64K tag=mtTest at=class+1M
reserve report 3G tag=mtTest
repeat 3 step=8K
  commit class 4K
  malloc int 100 tag=mtTest site=first
end
commit a.b-c 64K
malloc plain 7 tag=mtTest
malloc other 5000 tag=mtJavaHeap site=second
report detail
baseline
free int
uncommit class 4K
release report
report detail.diff
expect mtTest.malloc.size == 207 # "); System.exit(4); \u0022 \
expect mtTest.mmap.committed > 4K
END
  compile '2 "odd" name.scn'
  holds test "$class" = Scenario2OddNameTest
  exits 0 run_on 25.0.2
  passes_on_28

  sed -i 's/wb.NMTFree(.*//' "$class.java"
  exits 0 "$JDKS/25.0.2/bin/javac" -cp . -d classes "$class.java"
  exits 1 run_on 25.0.2
  err_has 'line 17: change of malloc.size: expected -100, found 0'
}

test_arenas_and_system_calls_pass_at_summary_level() {
  printf '%s\n' 'level summary' 'arena a tag=test' 'arena b tag=test size=4K' baseline \
    'arena-alloc a 100K' 'arena-destroy b' 'os-reserve r 64K tag=test' 'os-commit r+4K 8K' \
    'os-uncommit r+4K 4K' 'report summary' 'report summary.diff' 'os-release r' \
    'expect test.mmap.reserved == 0' 'expect test.arena.count == 1' >a.scn
  compile a.scn
  exits 0 run_on 25.0.2
  passes_on_28
}

run_tests
