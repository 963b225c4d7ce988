#!/usr/bin/env bash
# scn run: verdicts, counts, and what a failure shows.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# blessed FILE [FIRST_LINE]: a scenario whose line 4 prints, with its goldens.
blessed() {
  mkdir -p "$(dirname -- "$1")"
  printf '%s\n' "${2:-}" 'reserve heap 1M tag=mtGC' 'commit heap 64K' 'report summary' >"$1"
  exits 0 scn bless -- "$1"
}

ends_with() { [[ $(tail -n 1 "$OUT") == "$1" ]] || fail "the last line is not: $1"; }

test_folders_are_searched_and_each_profile_counts() {
  blessed a.scn 'profiles all'
  blessed deep/er/b.scn
  mkdir .hidden && echo nonsense | tee .hidden/c.scn notes.txt >'.#a.scn'
  ln -s .. deep/loop
  exits 0 scn run
  ends_with '6 passed, 0 failed'
  exits 0 scn run -v deep/er deep/er/b.scn
  out_has 'pass  deep/er/b.scn [jdk25]'
  ends_with '1 passed, 0 failed'
  exits 0 scn run a.scn --profile jdk11
  ends_with '1 passed, 0 failed'
}

test_a_mismatch_shows_the_line_and_a_labelled_diff() {
  blessed a.scn
  sed -i 's/64K/128K/' a.scn
  cp a.jdk25.golden before
  exits 1 scn run
  out_has 'a.scn:4: report summary'
  out_has '--- expected: a.jdk25.golden'
  out_has '+++ actual: the reference, as jdk25'
  holds grep -qE '^-Total: .*committed=64KB' "$OUT"
  holds grep -qE '^\+Total: .*committed=128KB' "$OUT"
  out_lacks $'\033'
  ends_with '0 passed, 1 failed'
  same_file before a.jdk25.golden
}

test_only_the_report_that_differs_is_shown_at_its_line_of_the_golden() {
  printf '%s\n' 'report summary' 'reserve heap 1M' 'report detail' >a.scn
  exits 0 scn bless
  local last
  last=$(wc -l <a.jdk25.golden)
  echo extra >>a.jdk25.golden
  exits 1 scn run
  out_lacks 'a.scn:1:'
  out_has 'a.scn:3: report detail'
  out_has "@@ -$((last - 2)),4 +$((last - 2)),3 @@"
}

test_invisible_differences_show() {
  blessed a.scn
  sed -i 's/^Native Memory Tracking:/Native\tMemory Tracking:  /' a.jdk25.golden
  exits 1 scn run
  out_has '-Native→Memory Tracking:··'
  exits 0 scn bless
  truncate -s -2 a.jdk25.golden
  exits 1 scn run
  out_has 'No newline at end of file'
}

test_added_and_removed_reports_show() {
  blessed a.scn
  echo 'pp heap' >>a.scn
  exits 1 scn run
  out_has 'a.scn:5: pp heap'
  out_has '+=== pp heap'
  exits 0 scn bless
  sed -i '$d' a.scn
  exits 1 scn run
  out_has '-=== pp heap'
}

test_a_terminal_gets_colour() {
  blessed a.scn
  sed -i 's/64K/128K/' a.scn
  NO_COLOR='' exits 1 script -qec "\"\$SCN\" run" /dev/null </dev/null
  out_has $'\033[31m-Total'
  out_has $'\033[32m+Total'
  NO_COLOR=1 exits 1 script -qec "\"\$SCN\" run" /dev/null </dev/null
  out_lacks $'\033'
}

test_suggested_commands_can_be_pasted() {
  local name rerun bless
  for name in "it's \$(a) *.scn" -a.scn; do
    blessed "$name"
    sed -i 's/64K/128K/' "./$name"
    exits 1 scn run
    rerun=$(sed -n 's/^To rerun: //p' "$OUT") bless=$(sed -n 's/^To bless: //p' "$OUT")
    exits 1 bash -c "$rerun"
    exits 0 bash -c "$bless"
    exits 0 bash -c "$rerun"
  done
}

test_every_failure_is_reported_with_both_values() {
  printf '%s\n' 'reserve heap 1M' 'expect total.mmap.reserved == 2M' \
    'expect total.mmap.committed > 5' | tee a.scn >b.scn
  blessed c.scn
  exits 1 scn run
  out_has 'a.scn:2: expect total.mmap.reserved == 2M'
  out_has 'expected 2097152 (2M), found 1048576 (1M)'
  out_has 'b.scn:3: expect total.mmap.committed > 5'
  out_has 'expected > 5, found 0'
  out_lacks 'To bless'
  ends_with '1 passed, 2 failed'
}

test_a_missing_golden_fails_and_is_not_written() {
  echo report >a.scn
  exits 1 scn run
  out_has 'a.jdk25.golden is missing'
  holds test "$(ls -A)" = a.scn
}

test_an_orphaned_golden_fails() {
  blessed a.scn
  cp a.jdk25.golden b.jdk25.golden
  exits 1 scn run
  out_has 'b.jdk25.golden: orphaned golden'
  ends_with '1 passed, 1 failed'
}

test_a_golden_from_windows_compares_equal() {
  blessed a.scn 'profiles all'
  sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' a.scn a.*.golden
  exits 0 scn run
}

test_a_golden_in_utf_16_is_named() {
  blessed a.scn
  scn show a.scn | iconv -t UTF-16 >a.jdk25.golden
  exits 2 scn run
  out_has 'a.jdk25.golden:1:1: the file is not UTF-8 text'
  out_lacks '+++'
}

test_an_unreadable_golden_is_bad_input() {
  echo report >a.scn
  mkdir a.jdk25.golden
  exits 2 scn run a.scn
  out_has 'a.jdk25.golden: Is a directory'
}

test_skips_are_counted_and_are_no_pass() {
  blessed a.scn 'skip jdk25 "it has no such thing"'
  exits 77 scn run
  out_has 'a.scn [jdk25]: it has no such thing'
  ends_with '0 passed, 0 failed, 1 skipped'
  blessed b.scn 'xfail jdk25 "only a real library is meant"'
  exits 0 scn run
  holds test "$(cat "$OUT")" = '1 passed, 0 failed, 1 skipped'
  exits 0 scn run -v
  out_has 'a.scn [jdk25]: it has no such thing'
  exits 77 scn run b.scn --profile jdk17
  out_has 'no golden to compare with'
}

# in_xml XPATH: its value in out.xml, by a real parser.
in_xml() { xmllint --xpath "string($1)" out.xml; }

test_junit_has_each_verdict_with_its_reason() {
  local odd=$'<a&"\x01\xff>.scn'
  blessed pass.scn
  blessed skip.scn 'skip jdk25 "it has <no> such thing"'
  blessed differs.scn
  sed -i s/64K/128K/ differs.scn
  echo 'expect total.mmap.reserved == 1' >"$odd"
  touch gone.jdk25.golden
  NO_COLOR='' exits 1 script -qec "\"\$SCN\" run --junit out.xml" /dev/null </dev/null
  holds test "$(in_xml 'concat(//@tests, //@failures, //@errors, //@skipped)')" = 5301
  holds test "$(in_xml 'count(//testcase[@name="pass.scn" and @classname="jdk25" and not(*)])')" = 1
  holds test "$(in_xml '//skipped/@message')" = 'it has <no> such thing'
  holds test "$(in_xml '//*[starts-with(@name, "<a&")]/*/@message')" = 'expected 1, found 0'
  holds grep -q '^+Total: .*committed=128KB$' <(in_xml '//*[@name="differs.scn"]/failure')
  holds grep -q 'orphaned golden' <(in_xml '//*[@name="gone.jdk25.golden"]/*/@message')
}

test_junit_never_keeps_an_earlier_pass() {
  blessed a.scn
  exits 0 scn run --junit out.xml
  exits 2 scn run --junit out.xml none.scn
  holds test "$(in_xml 'concat(//@tests, //@errors)')" = 11
  exits 2 scn run --junit none/out.xml
  err_has 'cannot write none/out.xml'
}

test_many_mismatches_point_to_compare_whatever_the_jobs() {
  blessed a.scn
  local name
  for name in {b..m}; do
    sed 's/64K/128K/' a.scn >"$name.scn"
    cp a.jdk25.golden "$name.jdk25.golden"
  done
  exits 1 scn run -j 1 .
  cp "$OUT" one-job
  exits 1 scn run -j7 .
  same_file one-job "$OUT"
  out_has 'm.scn [jdk25]'
  out_has 'compare --from golden --to jdk25 .'
  ends_with '1 passed, 12 failed'
}

test_a_stripped_program_still_names_its_real_frames() {
  exits 0 strip -o stripped "$SCN"
  exits 0 ./stripped run "$SOURCE/tests/scenarios/embedded/real-stacks.scn"
}

test_a_golden_of_release_1_1_may_have_two_offsets_in_a_frame() {
  printf '%s\n' 'site s f+0x86 "g+0x1 in libg.so" h+0x2+0x0 plain' 'malloc a 4K tag=mtGC site=s' \
    'report detail' >a.scn
  exits 0 scn bless a.scn
  exits 0 scn run a.scn
  sed -Ei 's/[fg]\+0x[0-9]+/&+0x0/; s/h\+0x2/&+0x0+0x0/' a.jdk25.golden
  holds test "$(grep -c '+0x.*+0x0' a.jdk25.golden)" = 3
  exits 0 scn run a.scn
  sed -i 's/0x86/0x87/' a.jdk25.golden
  exits 1 scn run a.scn
}

run_tests
