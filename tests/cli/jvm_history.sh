#!/usr/bin/env bash
# ci/history holds a row only if its scenario is red for the row's reason, and green after the fix.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 11.0.30 17.0.18 21.0.10

REASON='mtTest.malloc.size went from 256 to 0'

# run_row STATUS SCENARIO BAD GOOD EVIDENCE
run_row() {
  printf '%s\t' 8000001 Blocks shown "$2" after "$3" "$4" "$5" >bugs.tsv
  echo 'A bug.' >>bugs.tsv
  exits "$1" "$SOURCE/ci/history" --record bugs.tsv
}

test_a_true_row_holds_though_the_scenario_has_an_xfail() {
  run_row 0 defects/failed-realloc 17.0.18 21.0.10 "$REASON"
  out_has 'red on 17.0.18, green on 21.0.10'
  out_has '1 of 1 rows hold'
}

test_a_bug_with_no_fix_must_still_be_red() {
  run_row 0 defects/failed-realloc 17.0.18 'no fix' "$REASON"
  run_row 1 defects/failed-realloc 21.0.10 'no fix' "$REASON"
  out_has 'it is not red on 21.0.10 (exit status 0)'
  out_has '0 of 1 rows hold'
}

test_a_failure_for_another_reason_does_not_count() {
  run_row 1 defects/failed-realloc 17.0.18 21.0.10 'crashed with SIGSEGV'
  out_has 'does not show: crashed with SIGSEGV'
  out_has "$REASON"
}

test_an_xfail_is_not_green() {
  run_row 1 defects/failed-realloc 17.0.18 11.0.30 "$REASON"
  out_has 'it is not green on 11.0.30 (exit status 1)'
}

test_a_skip_is_neither_red_nor_green() {
  run_row 1 diagnostics/usage-of-files 17.0.18 'no fix' 'this release has no'
  out_has 'it is not red on 17.0.18 (exit status 77)'
  run_row 1 defects/total-limit-counts-arenas-twice 21.0.10 17.0.18 'malloc block'
  out_has 'it is not green on 17.0.18 (exit status 77)'
}

run_tests
