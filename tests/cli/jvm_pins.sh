#!/usr/bin/env bash
# An xfail stands for one wrong outcome, and covers no other.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 17.0.18 21.0.10 23.0.2 25.0.2
JDK=$JDKS/21.0.10

two_stacks() {
  cat >a.scn <<'EOF'
xfail all "only the lowest stack is replaced"
reserve first 64K tag=mtThreadStack
reserve second 64K tag=mtThreadStack at=first+64K
reserve heap 128K tag=mtTest at=first
expect  mtThreadStack.mmap.reserved == 0
EOF
}

test_a_pin_is_the_whole_outcome_without_lines_or_addresses() {
  two_stacks
  exits 0 scn bless --jvm "$JDK"
  out_has 'created a.jdk21.xfail'
  out_has 'expected 0, found 65536'
  printf '%s\n' '=== expect mtThreadStack.mmap.reserved == 0' 'found 65536' >expected
  same_file expected a.jdk21.xfail
  sed -i '1i # A comment moves every line.' a.scn
  exits 0 scn run --jvm "$JDK"
  out_has '0 failed, 1 xfailed'
  out_lacks 'no pin'
}

test_a_pin_holds_until_the_next_one() {
  two_stacks
  exits 0 scn bless --jvm "$JDKS/17.0.18" --jvm "$JDK"
  holds test "$(echo *.xfail)" = a.jdk17.xfail
  sed -i s/65536/4096/ a.jdk17.xfail
  exits 1 scn run --jvm "$JDK"
  out_has '--- expected: a.jdk17.xfail'
}

test_pinning_one_release_leaves_the_later_ones_as_they_were() {
  two_stacks
  echo old >a.jdk17.xfail
  exits 0 scn bless --jvm "$JDK"
  holds test "$(cat a.jdk17.xfail a.jdk25.xfail)" = $'old\nold'
  exits 0 scn bless --jvm "$JDKS/17.0.18"
  holds test "$(echo *.xfail)" = 'a.jdk17.xfail a.jdk25.xfail'
  exits 0 scn run --jvm "$JDK"
}

test_another_figure_fails() {
  two_stacks
  exits 0 scn bless --jvm "$JDK"
  sed -i s/65536/4096/ a.jdk21.xfail
  exits 1 scn run --jvm "$JDK"
  out_has 'this is not the pinned outcome'
  out_has '-found 4096'
  out_has '+found 65536'
  out_has "bless --jvm $JDK a.scn"
}

test_a_later_crash_fails() {
  two_stacks
  exits 0 scn bless --jvm "$JDK"
  echo 'commit heap+4K 0' >>a.scn
  exits 1 scn run --jvm "$JDK"
  out_has 'crashed with SIGSEGV'
}

test_a_hang_fails() {
  two_stacks
  exits 0 scn bless --jvm "$JDK"
  printf '%s\n' 'reserve big 100G' 'repeat 300000 step=8K' 'commit big 4K' 'end' >>a.scn
  exits 1 scn run --jvm "$JDK" --timeout 1
  out_has 'hung'
}

test_an_xfail_without_a_pin_shows_what_it_covers() {
  two_stacks
  echo 'commit heap+4K 0' >>a.scn
  exits 0 scn run --jvm "$JDK"
  out_has 'It has no pin'
  out_has 'expected 0, found 65536'
  out_has 'crashed with SIGSEGV'
}

test_no_xfail_covers_a_failure_to_start() {
  two_stacks
  TMPDIR=/nonexistent exits 2 scn run --jvm "$JDK"
  out_lacks xfailed
  TMPDIR=/nonexistent exits 2 scn bless --jvm "$JDK"
  holds test ! -e a.jdk21.xfail
}

test_a_library_that_agrees_is_not_pinned_and_fails_its_pin() {
  printf '%s\n' 'xfail all "mended"' 'expect total.mmap.reserved == 0' >a.scn
  exits 1 scn bless --jvm "$JDK"
  out_has 'the library agrees with the reference'
  holds test ! -e a.jdk21.xfail
  printf '%s\n' '=== expect total.mmap.reserved == 0' 'found 0' >a.jdk21.xfail
  exits 1 scn run --jvm "$JDK"
}

test_a_scenario_that_the_reference_fails_is_not_pinned() {
  printf '%s\n' 'xfail all "wrong"' 'expect total.mmap.reserved == 1' >a.scn
  exits 1 scn bless --jvm "$JDK"
  out_has 'refused a.scn [jdk21]'
}

test_a_release_without_a_profile_has_no_pins() {
  two_stacks
  exits 2 scn bless --jvm "$JDKS/23.0.2"
  err_has '--baseline'
  exits 2 scn bless --format-only --jvm "$JDK"
}

test_a_scenario_about_libnmt_is_skipped() {
  printf '%s\n' 'embed mappings' 'reserve a 1M tag=mtClassShared at=0x200000100000 align=4M' \
    'expect mtClassShared.mmap.reserved == 1M' >a.scn
  exits 77 scn run --jvm "$JDKS/25.0.2"
  out_has 'no caller in HotSpot would run'
}

test_a_scenario_whose_checks_are_all_withheld_is_skipped() {
  echo 'commit 4K 4K fails=not-reserved' >a.scn
  exits 77 scn run --jvm "$JDK"
  out_has 'HotSpot makes none of its checks'
}

run_tests
