#!/usr/bin/env bash
# The record of real bugs is well formed, and the manual gives its counts. No JDK is needed.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

history() { "$SOURCE/ci/history" "$@"; }
GOOD_ROW='8000001|Reports|shown|reports/scales|after|17.0.18|21.0.10|found 0|A bug.'
MISSED_ROW='8000002|Races|missed|-|-|-|-|Another system: AIX.|A race.'

write_record() { printf '%s\n' "$@" | tr '|' '\t' >bugs.tsv; }

# refuses ROW MESSAGE
refuses() {
  write_record '# A comment.' "$MISSED_ROW" "$1"
  exits 2 history --record bugs.tsv --counts
  err_has "bugs.tsv:3: $2"
}

test_the_manual_gives_the_counts_of_the_record() {
  exits 0 history --counts
  grep '^|' "$OUT" >counted
  grep '^|' "$SOURCE/docs/real-bugs.md" >stated
  same_file counted stated
}

test_the_readme_gives_the_headline_of_the_record() {
  local bugs shown not_shown
  read -r bugs shown not_shown _ < <(history --counts | grep -F '**All**' | tr -dc '0-9 \n')
  holds grep -qE "\*\*$((shown + not_shown)) of $bugs .*, and $shown are shown" "$SOURCE/README.md"
}

test_each_verdict_is_counted_apart() {
  write_record "${GOOD_ROW/21.0.10/no fix}" "$MISSED_ROW" \
    '8000003|Races|not shown|reports/scales|before|-|-|Put back.|A race.'
  exits 0 history --record bugs.tsv --counts
  out_has '| Races | 2 | 0 | 1 | 1 |'
  out_has '| **All** | 3 | 1 | 1 | 1 |'
  out_has '| Still unfixed | 1 | 1 | 0 | 0 |'
  out_has '| Scenario came first | 1 | 0 | 1 | 0 |'
  out_has '| Another system | 1 |'
}

test_a_record_saved_on_windows_counts_the_same() {
  write_record "$GOOD_ROW" "$MISSED_ROW"
  history --record bugs.tsv --counts >clean
  sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' bugs.tsv
  exits 0 history --record bugs.tsv --counts
  same_file clean "$OUT"
}

test_a_malformed_row_is_refused_with_its_line() {
  refuses "${GOOD_ROW%|*}" 'a row has nine columns'
  refuses "$GOOD_ROW|more" 'a row has nine columns'
  refuses "JDK-$GOOD_ROW" "'JDK-8000001' is not an id"
  refuses "$MISSED_ROW" '8000002 has a row already'
  refuses "${GOOD_ROW/shown/caught}" "'caught' is not"
  refuses "${GOOD_ROW/scales/gone}" 'there is no scenarios/reports/gone.scn'
  refuses "${GOOD_ROW/after/later}" "'later' is not"
  refuses "${GOOD_ROW/found 0/-}" 'the evidence is missing'
  refuses "${GOOD_ROW/17.0.18/-}" 'a bug that is shown has a build'
  refuses "${GOOD_ROW/21.0.10/-}" 'a bug that is shown has a build'
  refuses "${GOOD_ROW/shown/not shown}" 'a bug that is not shown has'
  refuses "${GOOD_ROW/shown/missed}" 'a missed bug has'
}

test_running_nothing_is_not_green() {
  write_record "$MISSED_ROW"
  exits 2 history --record bugs.tsv
  err_has 'has no bug to run'
  exits 2 history --record bugs.tsv JDK-8000002
  err_has 'JDK-8000002 is missed, so there is nothing to run. Another system: AIX.'
  exits 2 history --record bugs.tsv 8000009
  err_has "'8000009' is not an id"
  exits 2 history --record gone.tsv
  err_has 'gone.tsv: no such file'
}

run_tests
