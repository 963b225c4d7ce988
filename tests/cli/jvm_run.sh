#!/usr/bin/env bash
# --jvm: finding a library, and the verdicts on it.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 8.0.472 11.0.30 17.0.3 17.0.18 21.0.2 21.0.4 21.0.10 23.0.2 25.0.2

PEAK=$SOURCE/scenarios/regions/mmap-peak.scn

test_the_peak_scenario_fails_on_21_0_2_and_passes_on_21_0_4() {
  exits 1 scn run --jvm "$JDKS/21.0.2" "$PEAK"
  out_has '-                            (mmap: reserved=1024KB, committed=16KB, peak=20KB)·'
  out_has 'this build keeps no peak of committed memory'
  out_has '+++ actual: JDK 21.0.2'
  exits 0 scn run --jvm "$JDKS/21.0.4" "$PEAK"
  out_has '1 passed, 0 failed'
  err_has 'is JDK 21.0.4; using the nearest profile, jdk21, which describes 21.0.10'
}

test_every_way_to_name_a_jdk() {
  local home=$JDKS/25.0.2/lib/jvm jdk
  ln -s "$home/bin/java" java
  for jdk in "$JDKS/25.0.2" "$home" "$home/bin/java" ./java "$home/lib/server/libjvm.so"; do
    exits 0 scn show --jvm "$jdk" "$PEAK"
    same_file "$OUT" "${PEAK%.scn}.jdk25.golden"
    holds test ! -s "$ERR"
  done
}

test_a_version_names_a_fetched_jdk() {
  mkdir jdks jdks/21.previous
  ln -s "$JDKS"/{21.0.4,21.0.10} jdks
  SCN_JDKS=jdks exits 0 scn run -v --jvm 21 --jvm 21.0.4 "$PEAK"
  out_has '[JDK 21.0.10]'
  out_has '[JDK 21.0.4]'
  SCN_JDKS=jdks exits 2 scn run --jvm 2 "$PEAK"
  err_has 'jdks/2: No such file or directory; ci/fetch-jdks'
}

test_junit_gives_the_reason_of_an_xfail() {
  exits 0 scn run --junit out.xml --jvm "$JDKS/8.0.472" "$SOURCE/scenarios/defects/overlapping-commit.scn"
  holds test "$(cat "$OUT")" = '0 passed, 0 failed, 1 xfailed'
  holds grep -q '<skipped type="xfail" message="xfail: .*commit' out.xml
}

test_several_jdks_in_one_run() {
  exits 0 scn run -v -j 3 --jvm "$JDKS/8.0.472" --jvm "$JDKS/25.0.2" "$SOURCE"/scenarios/reports/{no-baseline,tracking-off,wrong-level}.scn
  out_has 'no-baseline.scn [JDK 8.0.472]'
  out_has 'no-baseline.scn [JDK 25.0.2]'
  out_has 'JDK 25.0.2: 3 passed, 0 failed'
}

test_the_short_count_is_exactly_one() {
  local jdk
  for jdk in 17.0.18 21.0.10 25.0.2; do
    printf '%s\n' raw-counts 'malloc a 4K tag=test' 'malloc b 4K tag=test' 'report summary' \
      'expect total.malloc.count == 1' 'expect chunk.malloc.count == 0xffffffffffffffff' >a.scn
    exits 0 scn show --jvm "$JDKS/$jdk" a.scn
    out_has 'malloc: 8KB #1'
  done
}

test_expect_reads_the_real_figures() {
  printf '%s\n' 'reserve a 1M tag=test' 'commit a+16K 16K' 'commit a 64K' \
    'expect test.mmap.committed == 64K' >a.scn
  exits 1 scn run --jvm "$JDKS/8.0.472" a.scn
  out_has 'expected 65536 (64K), found 16384 (16K)'
  out_has 'run --jvm'
}

test_xfail_is_strict() {
  printf '%s\n' 'xfail jdk25 "not so"' 'expect total.malloc.size == 0' >a.scn
  exits 1 scn run --jvm "$JDKS/25.0.2" a.scn
  out_has 'but the library agrees with the reference'
}

test_xfail_does_not_excuse_the_reference() {
  printf '%s\n' 'xfail jdk25 "known"' 'expect total.malloc.size == 1' >a.scn
  exits 1 scn run --jvm "$JDKS/25.0.2" a.scn
  out_has 'On the reference, as jdk25:'
}

test_a_wrong_golden_fails_and_a_missing_one_does_not() {
  echo 'report summary' >a.scn
  exits 0 scn run --jvm "$JDKS/25.0.2" a.scn
  echo wrong >a.jdk25.golden
  exits 1 scn run --jvm "$JDKS/25.0.2" a.scn
  out_has '--- expected: a.jdk25.golden'
}

test_a_missing_operation_skips_with_the_reason() {
  printf '%s\n' 'report summary' 'pp 0x1000' 'report summary' >a.scn
  exits 77 scn run --jvm "$JDKS/17.0.18" a.scn
  out_has 'this release has no pp'
  out_has '0 passed, 0 failed, 1 skipped'
  exits 77 scn show --jvm "$JDKS/17.0.18" a.scn
  err_has 'the rest is skipped'
}

test_a_skip_does_not_hide_a_failure() {
  printf '%s\n' 'reserve a 1M tag=test' 'expect test.malloc.peak == 0' 'commit a 4K' 'commit a 8K' \
    'expect test.mmap.committed == 8K' 'pp a' >a.scn
  exits 1 scn run --jvm "$JDKS/8.0.472" a.scn
}

test_a_build_that_lacks_what_its_profile_has_fails_and_does_not_skip() {
  printf '%s\n' 'os-reserve a 1M' 'report system-map' 'expect-line "Memory mappings"' >a.scn
  exits 1 scn run --jvm "$JDKS/21.0.2" a.scn
  out_has 'this build lacks MemMapPrinter::print_all_mappings'
  echo 'expect test.malloc.peak == 0' >a.scn
  exits 1 scn run --jvm "$JDKS/17.0.3" a.scn
  out_has 'this build keeps no peaks, though 17.0.18 does'
}

test_the_trackers_own_arenas_are_not_counted() {
  printf '%s\n' 'file f' 'file-alloc f 0 4K tag=test site=grow' 'report detail' \
    'expect total.malloc.size == 0' 'expect total.arena.count == 0' 'expect nmt.arena.peak == 0' >a.scn
  local jdk
  for jdk in 23.0.2 25.0.2; do
    exits 0 scn show --jvm "$JDKS/$jdk" a.scn
    out_has 'malloc: 0KB #0'
  done
}

# The scenarios of the tree's rules are for later releases.
test_nine_in_ten_scenarios_really_run_on_25() {
  local all skipped
  all=$(find "$SOURCE/scenarios" -name '*.scn' -not -path '*/scenarios/regions-since-26/*' | wc -l)
  exits 0 scn run -v --jvm "$JDKS/25.0.2" "$SOURCE/scenarios"
  skipped=$(grep '^skip' "$OUT" | grep -vc /scenarios/regions-since-26/)
  holds test $((skipped * 10)) -le "$all"
}

run_tests
