#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

blessed() {
  local name
  for name; do
    printf '%s\n' 'reserve r 1M tag=mtTest' 'commit r 20K' 'malloc m 5K tag=mtGC' 'report summary' \
      >"$name.scn"
  done
  exits 0 scn bless .
}

test_nothing_differs() {
  blessed a b
  exits 0 scn compare --from golden --to jdk25
  out_has 'Nothing differs in 2 transcripts.'
  exits 0 scn compare --from jdk17 --to JDK17 a.scn --html page.html
  holds grep -q 'Nothing differs in 1 transcript\.' page.html
}

test_a_change_is_listed_once_with_its_scenarios() {
  blessed a b
  sed -i 's/committed=/in use=/' ./*.golden
  exits 1 scn compare --from golden --to jdk25 a.scn b.scn
  out_has '"in use" became "committed" (10 times)'
  out_has 'in a.scn, b.scn'
  out_has '2 of 2 transcripts differ, in 1 way.'
  out_has 'Words that may carry a fact'
  out_lacks 'value changed'
  out_lacks 'No figure changed'
  exits 1 scn compare --from jdk25 --to golden
  out_has '"committed" became "in use"'
}

test_one_wrong_figure_comes_before_much_new_wording() {
  blessed a b c d e f g
  sed -i 's/committed=/in use=/' ./*.golden
  sed -i '/(mmap/ s/=20KB/=21KB/' f.jdk25.golden
  exits 1 scn compare --from golden --to jdk25 ./?.scn
  sed -n 4,12p "$OUT" >first
  cat >expected <<'END'
Keywords
  came: committed
  went: in, use

Figures whose value changed
  Test, mmap: use (1 time)
    - (mmap: reserved=1024KB, in use=21KB, at peak)
    + (mmap: reserved=1024KB, committed=20KB, at peak)
    in ./f.scn
END
  same_file expected first
  out_has 'and 2 more'
}

test_two_profiles_need_no_goldens() {
  printf '%s\n' 'malloc m 5K tag=mtGC' 'report summary' >a.scn
  printf '%s\n' 'skip jdk21 "why"' 'report summary' >b.scn
  exits 1 scn compare --from jdk21 --to jdk25
  out_has '"tag=TAG" added'
  out_has '- (malloc=5KB #1) (at peak)·'
  out_has 'Skipped 1 scenario'
  out_has 'b.scn: why'
  exits 77 scn compare --from jdk21 --to jdk25 b.scn
  out_has 'Nothing was compared'
}

test_categories_and_keywords_come_first() {
  printf '%s\n' 'malloc m 5K tag=mtSynchronizer site=s' 'report detail' >a.scn
  exits 0 scn compare --from jdk26 --to jdk26
  out_lacks Categories
  scn compare --from jdk25 --to jdk26 >"$OUT" || true
  holds test "$(sed -n 4,5p "$OUT")" = $'Categories\n  came: JNI'
  exits 1 scn compare --from jdk25 --to jdk11 --html page.html
  out_has 'renamed: Synchronization → Synchronizer'
  out_has 'renamed: tag → type'
  holds grep -qE '^  went: .*Object Monitors' "$OUT"
  holds grep -q 'tag → type' page.html
}

test_a_title_that_no_profile_has_is_a_renamed_category() {
  blessed a
  sed -i 's/ Test (/ Trial Runs (/; s/tag=Test/tag=Trial Runs/; s/at peak/at highest/' a.jdk25.golden
  exits 1 scn compare --from jdk25 --to golden
  holds test "$(sed -n 4,8p "$OUT")" = $'Categories\n  renamed: Test → Trial Runs\n\nKeywords\n  renamed: peak → highest'
}

test_json_has_all_that_the_text_has() {
  printf '%s\n' 'malloc m 5K tag=mtGC site=s' 'report detail' >$'a "\xff.scn'
  printf '%s\n' 'skip jdk21 "why"' 'report summary' >b.scn
  exits 1 scn compare --from jdk21 --to jdk26 --json ./*.scn
  jq -e '.version == 1 and .from == "jdk21" and .compared == 1 and .skipped == ["./b.scn: why"]
    and any(.categories[]; . == {from: null, to: "JNI"}) and any(.keywords[]; . == {from: "type", to: "tag"})
    and any(.changes[]; .kind == "wording" and .format_only and .title == "\"type\" became \"tag\""
                        and (.example.to | contains("tag=GC")) and .scenarios == ["./a \"\ufffd.scn"])' \
    "$OUT" >verdict || fail 'the JSON lacks something'
}

test_a_missing_golden_is_a_difference() {
  blessed a
  rm a.jdk25.golden
  exits 1 scn compare --from golden --to jdk25
  out_has 'a whole report added'
}

test_a_scenario_that_stops_is_not_passed_over() {
  printf '%s\n' 'reserve r 1M' 'commit r+2M 4K' 'report summary' >a.scn
  ! scn compare --from jdk21 --to jdk21 >"$OUT" 2>"$ERR" || fail 'it passed'
  err_has 'a.scn: not compared, as it stops early on jdk21'
}

test_a_scenario_that_prints_nothing_is_compared() {
  printf '%s\n' 'reserve heap 1M tag=mtTest' 'commit heap 4K' 'expect mtTest.mmap.committed == 4K' >a.scn
  exits 0 scn compare --from jdk21 --to jdk25
  out_has 'Nothing differs in 1 scenario.'
  exits 0 scn compare --from golden --to jdk21
  sed -i 's/== 4K/== 8K/' a.scn
  exits 0 scn compare --from jdk21 --to jdk25
  exits 1 scn compare --from golden --to jdk25
  out_has '- expect mtTest.mmap.committed == 8K: as the scenario says'
  out_has '+ expect mtTest.mmap.committed == 8K: expected 8192'
}

test_a_refusal_comes_before_the_reports() {
  printf '%s\n' 'reserve r 1M tag=mtTest' 'report summary' 'commit r+2M 4K fails=not-reserved' >a.scn
  exits 1 scn compare --from jdk21 --to jdk28 --html page.html
  holds test "$(grep '^[A-Z]' "$OUT" | grep -v -m 1 'Categories\|Keywords')" = Refusals
  out_has 'commit: "refused with not-reserved" became "succeeded"'
  holds grep -q '<section id=refusal>' page.html
}

test_the_page_is_written_through() {
  blessed a
  ln -s target link
  exits 0 scn compare --from golden --to jdk25 --html link
  holds test -L link
  holds grep -q '<h1>' target
  exits 0 scn compare --from golden --to jdk25 --html /dev/stdout
  holds test "$(head -n 2 "$OUT")" = $'Nothing differs in 1 transcript.\n<!doctype html>'
}

# The two reports have 2 MB each, and differ in nearly every line.
test_a_long_report_needs_little_memory() {
  awk 'BEGIN { print "site s \"inner\" \"outer\" \"caller\""
               for (i = 0; i < 10000; i++) print "reserve r" i " 64K tag=mtTest site=s"
               print "report detail" }' >a.scn
  # AddressSanitizer cannot start under a limit.
  grep -q __asan_init "$SCN" || ulimit -d $((48 * 1024))
  exits 1 scn compare --from jdk17 --to jdk25
  out_has 'address ranges stand in another order'
  out_has 'blank removed after "]" (30003 times)'
  out_lacks 'value changed'
}

test_wrong_usage() {
  blessed a
  exits 2 scn compare --from jdk21
  err_has 'give both --from and --to'
  exits 2 scn compare --from golden --to golden
  err_has "only one side can be 'golden'"
  exits 2 scn compare --from jdk9 --to jdk21
  err_has "unknown profile 'jdk9'"
  exits 2 scn compare --from jdk21 --to ./no-jdk
  err_has no-jdk
  exits 2 scn compare --from jdk21 --to jdk25 --html absent/page.html
  err_has 'cannot write absent/page.html'
}

run_tests
