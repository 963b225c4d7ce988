#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# Leaves a.scn and b.scn with goldens in other words, and the present transcript in `right`.
reworded() {
  printf '%s\n' 'reserve r 1M tag=mtTest' 'commit r 20K' 'malloc m 5K tag=mtGC' 'report detail' |
    tee a.scn >b.scn
  exits 0 scn bless .
  cp a.jdk25.golden right
  sed -i 's/committed=/Committed: /; s/tag=/type=/; s/^ *(/\t(/; s/$/ /; 1s/ $//' ./*.golden
}

refuses() {
  reworded
  sed -i "$1" b.jdk25.golden
  cp b.jdk25.golden before
  exits 1 scn bless --format-only a.scn b.scn
  out_has "refused b.jdk25.golden: $2"
  out_has '1 written, 0 unchanged, 1 refused'
  same_file before b.jdk25.golden
  same_file right a.jdk25.golden
}

test_new_wording_is_blessed() {
  reworded
  exits 0 scn bless --format-only
  out_has '2 written'
  exits 0 scn run
}

test_a_changed_figure_is_refused() {
  refuses '/(mmap/ s/20KB/21KB/' 'a figure changed its value'
  out_has '21KB'
}

test_swapped_figures_are_refused() {
  refuses '/(mmap/ s/1024KB\(.*\) 20KB/20KB\1 1024KB/' 'a figure changed its value'
}

test_a_lost_figure_is_refused() { refuses '/(mmap/ s/)/, spare=3KB)/' 'figures were added or removed'; }
test_a_new_figure_is_refused() { refuses '/(mmap/d' 'figures were added or removed'; }

test_a_word_that_carries_a_fact_is_refused() {
  refuses 's/, at peak//' 'it may no longer say the same'
  out_has '", at peak" added'
}

test_a_keyword_is_renamed_with_an_option() {
  reworded
  sed -i 's/at peak/at highest/' ./*.golden
  exits 1 scn bless --format-only
  exits 0 scn bless --format-only --renamed highest=peak
  same_file right a.jdk25.golden
  exits 2 scn bless --format-only --renamed highest
  err_has "and not 'highest'"
  exits 2 scn bless --renamed highest=peak
}

test_a_missing_golden_is_not_created() {
  echo 'report summary' >a.scn
  exits 1 scn bless --format-only a.scn
  out_has 'refused a.jdk25.golden: there is no golden'
  holds test ! -e a.jdk25.golden
}

run_tests
