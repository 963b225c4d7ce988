#!/usr/bin/env bash
# scn bless: what it writes, what it leaves alone and what it refuses.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

scenario() { printf '%s\n' "${@:2}" 'reserve heap 1M tag=mtGC' 'report summary' >"$1"; }

test_one_golden_for_each_profile_that_is_used() {
  scenario a.scn 'profiles jdk8 jdk17 jdk21' 'skip jdk17 "no"'
  echo 'expect total.malloc.count == 0' >silent.scn
  exits 0 scn bless
  out_has '2 written, 0 unchanged, 0 refused'
  holds test "$(echo *)" = 'a.jdk21.golden a.jdk8.golden a.scn silent.scn'
  exits 0 scn run
}

goldens_are() { holds test "$(echo a.*.golden)" = "$*"; }

test_a_golden_holds_until_the_next_one() {
  scenario a.scn 'profiles jdk21 jdk26..'
  exits 0 scn bless
  goldens_are a.jdk21.golden a.jdk26.golden
  exits 0 scn run --profile jdk28
  exits 77 scn run --profile jdk25
  sed -i s/1024/1025/ a.jdk26.golden
  exits 1 scn run --profile jdk28
  out_has '--- expected: a.jdk26.golden'
  rm a.jdk26.golden
  exits 1 scn run --profile jdk28
  out_has '--- expected: a.jdk21.golden'
  rm a.jdk21.golden
  exits 1 scn run --profile jdk28
  out_has 'a.jdk28.golden is missing'
}

test_a_repeated_golden_passes_and_is_removed() {
  scenario a.scn 'profiles jdk26..'
  exits 0 scn bless
  cp a.jdk26.golden a.jdk27.golden
  echo other >a.jdk28.golden
  exits 0 scn run --profile jdk27
  exits 1 scn run --profile jdk28
  exits 0 scn bless
  out_has '0 written, 1 unchanged, 0 refused, 2 removed'
  goldens_are a.jdk26.golden
}

test_a_refused_golden_still_holds_for_the_later_releases() {
  scenario a.scn 'profiles jdk26..'
  exits 0 scn bless
  sed -i s/1M/2M/ a.scn
  exits 1 scn bless --format-only
  out_has '0 written, 0 unchanged, 1 refused'
  goldens_are a.jdk26.golden
}

test_only_changed_files_are_touched() {
  scenario a.scn
  scenario b.scn
  scenario crlf.scn
  exits 0 scn bless
  sed -i 's/$/\r/' crlf.jdk25.golden
  touch -d 2001-01-01 ./*.golden
  sed -i 's/1M/2M/' b.scn
  exits 0 scn bless
  out_has '1 written, 2 unchanged'
  holds test "$(find . -name '*.golden' -newermt 2002-01-01)" = ./b.jdk25.golden
}

test_a_golden_is_replaced_and_never_rewritten() {
  scenario a.scn
  echo old >a.jdk25.golden
  ln a.jdk25.golden open-elsewhere
  exits 0 scn bless
  out_has 'updated a.jdk25.golden'
  holds test "$(cat open-elsewhere)" = old
}

test_a_failed_write_keeps_the_old_golden() {
  scenario a.scn 'repeat 50' report end
  echo old >a.jdk25.golden
  # shellcheck disable=SC2016
  exits 2 bash -c 'trap "" XFSZ; ulimit -f 1; GCOV_PREFIX=/dev/null exec "$SCN" bless'
  err_has a.jdk25.golden
  holds test "$(cat a.jdk25.golden)" = old
  holds test "$(echo *)" = 'a.jdk25.golden a.scn'
}

test_a_failed_expect_refuses_that_scenario_alone() {
  scenario a.scn 'expect total.mmap.reserved == 1'
  echo old >a.jdk25.golden
  scenario b.scn
  exits 1 scn bless
  out_has 'expected 1, found 0'
  out_has '1 written, 0 unchanged, 1 refused'
  holds test "$(cat a.jdk25.golden)" = old
}

test_a_failure_under_one_profile_refuses_all() {
  scenario a.scn 'profiles jdk8 jdk25' 'report scale="1" fails=bad-scale'
  exits 1 scn bless
  holds test "$(echo *)" = a.scn
}

test_a_mistake_anywhere_writes_nothing() {
  scenario a.scn
  scenario b.scn oops
  exits 2 scn bless
  holds test "$(echo *)" = 'a.scn b.scn'
}

test_an_orphan_is_reported_and_kept() {
  scenario a.scn
  echo old >a.jdk8.golden
  exits 1 scn bless
  out_has 'a.jdk8.golden: orphaned golden'
  holds test -s a.jdk8.golden
}

run_tests
