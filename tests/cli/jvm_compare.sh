#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 8.0.472 11.0.30 25.0.2 21.0.2 21.0.4 21.0.10

peak_scenario() {
  printf '%s\n' 'profiles jdk21' 'reserve r 1M tag=mtTest' 'commit r 20K' 'uncommit r 8K' \
    'report summary' 'release r' 'report summary' >peak.scn
}

# JDK-8320061 adds the peak of committed memory, and keeps an emptied category for its peak.
test_the_peak_change_between_two_updates_shows() {
  peak_scenario
  exits 1 scn compare --from "$JDKS/21.0.2" --to "$JDKS/21.0.4" peak.scn
  out_has '", peak=N" added'
  out_has '+ (mmap: reserved=1024KB, committed=12KB, peak=20KB)'
  out_has 'line added: "(mmap: reserved=N, committed=N, peak=N)"'
  out_lacks 'value changed'
}

test_a_jdk_agrees_with_the_goldens_of_its_profile() {
  peak_scenario
  exits 0 scn bless peak.scn
  exits 0 scn compare --from golden --to "$JDKS/21.0.10" peak.scn
  out_has 'Nothing differs in 1 transcript.'
}

test_a_jdks_categories_are_those_of_its_own_tags() {
  echo 'expect mtTest.malloc.size == 0' >a.scn
  exits 0 scn compare --from jdk25 --to 25.0.2
  out_lacks Categories
  exits 0 scn compare --from "$JDKS/11.0.30" --to "$JDKS/25.0.2"
  holds grep -qE '^  came: .*Object Monitors' "$OUT"
}

test_a_crash_is_listed_first_and_the_rest_is_counted() {
  peak_scenario
  printf '%s\n' 'arena scratch tag=mtTest' 'fail-alloc' \
    'arena-alloc scratch 2000 fails=out-of-memory' 'report summary' >crash.scn
  exits 1 scn compare --from "$JDKS/21.0.10" --to "$JDKS/25.0.2" --html page.html
  holds test "$(grep '^[A-Z]' "$OUT" | grep -v -m 1 'Categories\|Keywords')" = 'Crashes, hangs and errors'
  out_has 'arena-alloc: "refused with out-of-memory" became'
  out_has SIGSEGV
  out_has 'Compared only a part of 1 scenario'
  out_lacks 'a whole report'
  holds grep -q '<nav><a href="#crash">' page.html
  holds grep -q '<li>crash.scn: it stops early' page.html
}

test_a_figure_that_only_an_expect_finds_is_listed() {
  printf '%s\n' 'reserve heap 1M tag=mtTest' 'commit heap 4K' 'commit heap 8K' \
    'expect mtTest.mmap.committed == 8K' >a.scn
  exits 1 scn compare --from "$JDKS/8.0.472" --to "$JDKS/11.0.30"
  out_has '- expect mtTest.mmap.committed == 8K: found 4096'
  out_has '+ expect mtTest.mmap.committed == 8K: found 8192'
}

test_what_a_library_does_not_run_is_never_a_pass() {
  printf '%s\n' 'reserve r 1M' 'validate' >own.scn
  printf '%s\n' 'reserve r 1M' 'commit r+2M 4K fails=not-reserved' >withheld.scn
  exits 77 scn compare --from jdk25 --to "$JDKS/25.0.2"
  out_has 'Skipped 2 scenarios'
  out_has 'own.scn: it tests libnmt itself'
}

run_tests
