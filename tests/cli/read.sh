#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

REPORTS=$SOURCE/tests/data/reports

json_is() {
  local actual
  actual=$(jq -c "$1" "$OUT") || fail "not JSON"
  [[ $actual == "$2" ]] || fail "$1 is $actual, expected $2"
}

test_the_table_is_largest_first_and_names_the_dialect() {
  exits 0 scn read "$REPORTS/21.0.10-hs_err-nmt.txt"
  holds grep -qx 'Dialect: jdk21' "$OUT"
  holds grep -qE '^GC +37334KB +37334KB  (█){30}$' <(sed -n 5p "$OUT")
  holds grep -qE '^Java Heap +16384KB +16384KB  (█){13}▏$' <(sed -n 6p "$OUT")
  holds grep -qE '^Total +1456661KB +81525KB$' "$OUT"
  err_has 'hs_err-nmt.txt:6:1: note: read the report in lines 6 to 94'
}

test_the_table_of_a_diff_has_changes() {
  exits 0 scn read "$REPORTS/25-detail.diff.txt"
  out_has 'detail.diff, in KB'
  holds grep -qE '^Other +11708KB +\+3516KB +11708KB +\+3516KB ' "$OUT"
  out_has '42 call sites'
}

test_a_build_between_profiles_is_said_to_be() {
  exits 0 scn read "$REPORTS/24-detail-MB.txt"
  out_has 'no profile fits exactly; closest is jdk21, which differs first at line 8'
}

test_json_is_in_bytes() {
  exits 0 scn read --json "$REPORTS/21.0.10-hs_err-nmt.txt"
  json_is '[.version, .kind, .scale, .scale_bytes]' '[1,"summary","KB",1024]'
  json_is .dialect '{"profiles":["jdk21"],"exact":true}'
  json_is .total.reserved $((1456661 * 1024))
  json_is .total.malloc "{\"size\":$((10525 * 1024)),\"count\":7033}"
  json_is '.categories[1] | [.name, .tag, .classes, .metadata.waste_percent]' \
    '["Class","mtClass",{"count":527,"instance":439,"array":88},61.89]'
  json_is '.categories[2].arena' '{"size":19456,"peak":52224,"count":34,"peak_count":34}'
}

test_json_of_a_diff_has_changes() {
  exits 0 scn read --json "$REPORTS/21.0.2-summary.diff-shrunk.txt"
  json_is '.categories[0].reserved_change' 0
  json_is '.categories[2].arena.size_change' -6144
}

test_json_of_a_detail_has_ranges_sites_and_any_text() {
  cat >detail.txt <<'END'
Total: reserved=8192, committed=4096
- "New" \ one (reserved=8192, committed=4096)
    (mmap: reserved=8192, committed=4096)
Virtual memory map:
[0xffff800000000000 - 0xffff800000002000] reserved 8192 for "New" \ one from
    [0x10]f(a, b) [clone .part.0]+0x1f in libx.so
    [0xffff800000000000 - 0xffff800000001000] committed 4096
Memory file details
Memory map of backing
[0x0 - 0x400] allocated 1024 for GC from
    [0x20]
Details:
    (reserved=8192, committed=4096)
(3 call sites weighting less than 1 each omitted.)
END
  exits 0 scn read --json detail.txt
  json_is '.categories[0] | [.name, .tag]' '["\"New\" \\ one",null]'
  json_is '.regions[0] | [.start, .ranges[0].size]' '["0xffff800000000000",4096]'
  json_is '.regions[0].stack' \
    '[{"address":"0x0000000000000010","symbol":"f(a, b) [clone .part.0]+0x1f","library":"libx.so"}]'
  json_is '.memory_files[0] | [.name, .ranges[0].tag]' '["backing","mtGC"]'
  json_is '[.scale, .mmap_sites[0].reserved, .malloc_sites, .omitted_sites]' '["B",8192,[],3]'
}

test_a_counter_that_wrapped_is_refused_only_as_json() {
  sed '/Arena Chunk/ s/reserved=[0-9]*/reserved=18014398509481984/' "$REPORTS/8-summary.txt" >r.txt
  exits 2 scn read --json r.txt
  err_has "r.txt:$(sed -n '/Arena Chunk/=' r.txt):1: a figure here is 2^63 bytes or more"
  holds test ! -s "$OUT"
  exits 0 scn read r.txt
  out_has 18014398509481984KB
}

test_a_profile_prints_standard_input_without_the_pid() {
  exits 0 scn read --profile jdk11 <"$REPORTS/11-detail-MB.txt"
  sed 1d "$REPORTS/11-detail-MB.txt" >expected
  same_file expected "$OUT"
  holds test ! -s "$ERR"
}

test_bad_input_prints_no_report() {
  head -n 20 "$REPORTS/8-summary.txt" >cut.txt
  exits 2 scn read - <cut.txt
  err_has '<stdin>:20:1: the report is truncated'
  holds test ! -s "$OUT"
  exits 2 scn read "$REPORTS/25-statistics.txt"
  err_has "statistics.txt:2:1: this is the JVM's reply"
  exits 2 scn read absent.txt
  err_has 'absent.txt: No such file'
  truncate -s 129M large.txt
  exits 2 scn read large.txt
  err_has 'larger than the limit of 128 MB'
}

PASTED=$REPORTS/pasted
FIGURES='[.kind, .incomplete, .total, [.categories[] | [.name, .reserved, .committed]]]'

test_a_whole_report_is_read_whatever_surrounds_it() {
  local name
  scn read --json "$PASTED/control.txt" >control.json
  for name in annotated.txt no-dashes.txt bracket-after-report.txt report-then-excerpt.md; do
    exits 0 scn read --json "$PASTED/$name"
    same_file control.json "$OUT"
  done
  err_has 'after it is not part of it'
  err_has 'report-then-excerpt.md:19:1: note: this line seems to quote another report'
  exits 0 scn read --json --partial "$PASTED/headings-only.txt"
  json_is "$FIGURES" "$(jq -c "$FIGURES" control.json)"
  json_is '.categories[0].mmap' null
}

test_jdk7_is_read_under_its_own_names() {
  exits 0 scn read "$PASTED/jdk7-format.txt"
  out_has "Dialect: JDK 7's"
  exits 0 scn read --json "$PASTED/jdk7-format.txt"
  json_is '[.kind, .dialect.format, .dialect.exact]' '["summary","jdk7",false]'
  json_is '.categories[1] | [.name, .malloc.count]' '["Memory Tracking",70]'
}

test_a_total_that_raced_ahead_is_a_note() {
  exits 0 scn read "$PASTED/total-races-ahead.txt"
  err_has '48MB of the total is in no category: either a busy JVM'
  out_lacks incomplete
}

test_a_figure_that_the_closest_release_has_is_a_difference() {
  exits 0 scn read "$PASTED/dialect-names-no-line.txt"
  out_has 'closest is jdk17, which differs first at line 14'
}

test_a_cut_report_needs_partial_and_is_marked() {
  local place
  for place in dots.txt:7 cut-blames-fence.md:10 fragment-without-total.txt:1; do
    local file=$PASTED/${place%:*}
    exits 2 scn read "$file"
    holds grep -qE "$place:1: the report (is truncated|was cut).*--partial" "$ERR"
    exits 0 scn read --partial "$file"
    holds grep -q '^Report: .*, incomplete$' "$OUT"
    exits 0 scn read --partial --json "$file"
    json_is '[.incomplete, .gaps[0].line]' "[true,${place#*:}]"
  done
  json_is '[.kind, .total, .malloc_sites[0].size_change]' '["detail.diff",null,307200]'
}

test_a_cut_report_stays_cut_in_another_format() {
  scn read --partial --profile jdk17 "$PASTED/dots.txt" >converted.txt 2>notes
  exits 2 scn read converted.txt
  err_has 'the report was cut here'
}

# logged_report TIME KB: a report in a log, with that much under Other unless it is 0.
logged_report() {
  {
    printf '%s\n' 42: 'Native Memory Tracking:' \
      "Total: reserved=$((8192 + $2))KB, committed=$((2048 + $2))KB" \
      '- Java Heap (reserved=8192KB, committed=2048KB)' '(mmap: reserved=8192KB, committed=2048KB)'
    (($2 == 0)) || printf '%s\n' "- Other (reserved=$2KB, committed=$2KB)" "(malloc=$2KB #1)"
    echo 'served a request'
  } | sed "s/^/2026-03-01T$1Z web | /"
}

test_all_prints_a_line_of_json_for_each_report() {
  { logged_report 10:00:00 100 && logged_report 10:05:00 300; } >app.log
  exits 0 scn read --all --json app.log
  holds test "$(wc -l <"$OUT")" = 2
  json_is '[.line, .time, .pid, .categories[1].committed]' \
    '[2,"2026-03-01T10:00:00",42,102400]
[10,"2026-03-01T10:05:00",42,307200]'
  holds test ! -s "$ERR"
}

test_all_charts_each_category() {
  local i
  for i in 0 1 2 3 4 5 6 7; do logged_report "10:0$i:00" $((i * 100)); done >app.log
  exits 0 scn read --all app.log
  cat >expected <<'END'
Reports: 8, from 2026-03-01T10:00:00 to 2026-03-01T10:07:00
Shown:   committed memory, in KB

Category   10:00:00  10:02:00  10:04:00  10:07:00    Change      Peak
Other             -     200KB     400KB     700KB    +700KB     700KB  ▁▂▃▄▅▆▇█
Java Heap    2048KB    2048KB    2048KB    2048KB              2048KB  ▁▁▁▁▁▁▁▁
Total        2048KB    2248KB    2448KB    2748KB    +700KB    2748KB  ▁▂▃▄▅▆▇█
END
  same_file expected "$OUT"
}

test_all_does_not_take_a_cut_for_a_fall() {
  { logged_report 10:00:00 500 && logged_report 10:05:00 900 | head -n 5; } >app.log
  exits 2 scn read --all --json app.log
  err_has 'app.log:13:1: the report is truncated'
  holds test ! -s "$OUT"
  exits 0 scn read --all --partial app.log
  out_has ', 1 incomplete'
  holds grep -qE '^Other +500KB +\? +\? +500KB  ▁\?$' "$OUT"
}

test_all_refuses_too_many_reports() {
  awk 'BEGIN { for (i = 0; i <= 100000; i++) print "Total: reserved=0KB, committed=0KB" }' >many.log
  exits 2 scn read --all many.log
  err_has 'many.log:100001:1: the log has more reports than the limit of 100000'
}

test_all_brings_reports_to_one_scale() {
  cat "$REPORTS/25-detail-MB.txt" "$REPORTS/8-summary.txt" >both.txt
  exits 0 scn read --all both.txt
  out_has 'Reports: 2, of more than one process'
  holds grep -qE '^Category +line 3 +line 354 ' "$OUT"
  holds grep -qE "^Total +$(($(scn read --json both.txt 2>notes | jq .total.committed) / 1024))KB " "$OUT"
}

test_a_busy_jvm_cannot_explain_most_of_a_total() {
  exits 2 scn read "$REPORTS/pasted/dots-on-total-line.txt"
  err_has '2999100KB of the total is in no category; --partial reads what is there'
  sed 's/=700000KB/=3000000KB/' "$REPORTS/pasted/dots-on-total-line.txt" >all-committed.txt
  exits 2 scn read --all all-committed.txt
  err_has '2999100KB of the total is in no category; --partial reads what is there'
}

test_a_total_that_no_report_shows_has_no_peak() {
  exits 0 scn read --all --partial "$REPORTS/pasted/peak-of-unknown-total.txt"
  holds grep -qE '^Total( +\?){4}$' "$OUT"
}

test_an_unreadable_category_is_not_passed_over() {
  exits 2 scn read --partial "$REPORTS/pasted/digit-groups.txt"
  err_has "digit-groups.txt:1:20: no release prints '658,240, committed="
}

test_the_refusal_of_an_excerpt_points_to_the_whole_report() {
  exits 2 scn read "$REPORTS/pasted/excerpt-above-a-whole-report.md"
  err_has 'md:5:1: the report is truncated'
  err_has 'md:9:1: note: a whole report starts here'
}

test_wrong_usage() {
  exits 2 scn read a b
  err_has 'one report'
  exits 2 scn read --json --profile jdk8 a
  err_has 'not both'
  exits 2 scn read --profile jdk9 a
  err_has "unknown profile 'jdk9'"
}

run_tests
