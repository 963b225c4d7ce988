#!/usr/bin/env bash
# A hotspot-only scenario states a rule that no profile has: red before a patch, and green after.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 17.0.18 21.0.10 25.0.2
BEFORE=$JDKS/17.0.18 AFTER=$JDKS/21.0.10

# Only JDK 21 has this line. The reference, as jdk17, would fail the check.
scenario() {
  printf '%s\n' hotspot-only "$@" 'reserve heap 1M tag=mtTest' 'commit heap 20K' \
    'uncommit heap 4K' 'report summary' 'expect-line "committed=16KB, peak=20KB"' >a.scn
}

test_red_before_and_green_after() {
  scenario
  exits 1 scn run --jvm "$BEFORE"
  out_has 'no line has this text'
  out_lacks 'the reference'
  exits 0 scn run --jvm "$AFTER"
  out_has '1 passed'
}

test_the_manual_shows_what_happens() {
  local page=$SOURCE/docs/writing-scenarios.md version
  sed -n '/^# The overhead counts/,/^```/p' "$page" | sed '$d' >footer.scn
  for version in 21.0.10 25.0.2; do
    echo "\$ scn run --jvm $version footer.scn"
    (exec -a scn "$SCN" run --jvm "$version" footer.scn) || true
  done >found
  # shellcheck disable=SC2016
  sed -n '/^```console/,/^```$/ {/^```/!p}' "$page" >shown
  same_file shown found
}

test_with_no_library_it_is_skipped_and_has_no_golden() {
  scenario 'expect total.mmap.reserved == 1'
  exits 77 scn run -v
  out_has 'it is hotspot-only, so it needs --jvm'
  exits 77 scn show a.scn
  exits 77 scn compare --from jdk17 --to "$AFTER"
  exits 0 scn bless
  holds test "$(echo *)" = a.scn
  touch a.jdk25.golden
  exits 1 scn check
  out_has 'orphaned golden: its scenario is hotspot-only'
}

test_an_xfail_is_pinned_and_a_fix_turns_it_red() {
  scenario 'xfail ..jdk21 "no peak is kept"'
  exits 0 scn bless --jvm "$BEFORE"
  exits 0 scn run --jvm "$BEFORE"
  out_has '1 xfailed'
  exits 1 scn run --jvm "$AFTER"
  out_has 'but its checks hold on the library'
  exits 1 scn bless --jvm "$AFTER"
  sed -i 's/committed=16KB/committed=17KB/' a.jdk17.xfail
  exits 1 scn run --jvm "$BEFORE"
  out_has 'this is not the pinned outcome'
}

test_baselines_and_compare_show_the_fix() {
  scenario
  exits 0 scn bless --jvm "$BEFORE" --baseline gate
  out_has 'no line has this text'
  exits 0 scn run --jvm "$BEFORE" --baseline gate
  exits 1 scn run --jvm "$AFTER" --baseline gate
  out_has '+holds'
  exits 1 scn compare --from "$BEFORE" --to "$AFTER"
  out_has 'peak=20KB": holds'
}

test_a_report_alone_checks_nothing_without_a_baseline() {
  printf '%s\n' hotspot-only report >a.scn
  exits 77 scn run -v --jvm "$AFTER"
  out_has 'its reports need an expect-line or --baseline'
  exits 0 scn bless --jvm "$AFTER" --baseline gate
  exits 0 scn run --jvm "$AFTER" --baseline gate
}

test_a_refusal_that_no_side_checks_is_no_pass() {
  printf '%s\n' hotspot-only 'commit 0x1000 4K fails=not-reserved' \
    'expect total.mmap.committed == 0' >a.scn
  exits 77 scn run --jvm "$AFTER"
  out_has 'this build has no check for one of its fails='
  out_lacks 'Refused by the reference'
}

test_shrinking_keeps_the_mark_and_the_figure_found() {
  printf '%s\n' hotspot-only 'reserve other 4K' 'reserve heap 8K tag=mtTest' \
    'expect mtTest.mmap.reserved == 4K' >a.scn
  exits 0 scn shrink --jvm "$AFTER" a.scn
  out_has hotspot-only
  out_has 'reserve heap 8K'
  out_lacks other
}

run_tests
