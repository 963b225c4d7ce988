#!/usr/bin/env bash
# scn export: the Java that it prints, and what it refuses. jvm_export.sh runs the Java.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# refuses MESSAGE LINE...: the last line is the one to blame.
refuses() {
  local message=$1
  shift
  printf '%s\n' "$@" 'reserve last 4K tag=test' 'expect test.mmap.reserved > 0' >a.scn
  exits 2 scn export --jtreg a.scn
  err_has "a.scn:$#: ${!#}"
  err_has "$message"
  holds test ! -s "$OUT"
}

test_operations_become_calls() {
  printf '%s\n' 'reserve heap 1M tag=test' 'repeat 2 step=64K' 'commit heap+4K 4K' \
    'malloc b 100 tag=gc site=here' end 'release heap+512K' 'report detail' >old-gen.scn
  exits 0 scn export --jtreg old-gen.scn
  out_has 'public class OldGenTest {'
  out_has '-XX:NativeMemoryTracking=detail OldGenTest'
  out_has 'long heap_1 = wb.NMTReserveMemory(1 * M);'
  out_has 'wb.NMTCommitMemory(heap_1 + 68 * K, 4 * K);'
  out_has 'long b_3 = wb.NMTMallocWithPseudoStackAndType(100, 1, 5 /* mtGC */);'
  out_has 'wb.NMTReleaseMemory(heap_1 + 512 * K, 512 * K);'
  out_has 'checkEqual("line 7: mmap.committed", 8192L, '
  out_has '"1 GC 200");'
  out_lacks freeSpace
}

test_touching_regions_keep_their_distance() {
  printf '%s\n' 'reserve high 8K tag=test at=0x20000' 'reserve low 64K tag=test at=0x10000' report >a.scn
  exits 0 scn export --jtreg a.scn
  out_has 'long space_1 = freeSpace(72 * K);'
  out_has 'reserveAt(space_1 + 64 * K, 8 * K);'
  out_has 'reserveAt(space_1, 64 * K);'
}

test_a_users_text_stays_text() {
  printf '%s\n' $'# \\u000a x(); \t é' 'reserve r 4K tag=test' 'expect test.malloc.size == 0 # "); \u0022' >$'*\n@run é.scn'
  exits 0 scn export --jtreg $'*\n@run é.scn'
  out_has 'public class RunTest {'
  out_has '// \\u000a x(); \011 \u00e9'
  out_has '== 0 # \"); \\u0022",'
}

test_what_whitebox_lacks_is_named_with_its_line() {
  refuses "WhiteBox has no call for 'retag'" 'reserve a 4K tag=test' 'retag a 4K gc'
  refuses "WhiteBox has no call for 'realloc'" 'malloc a 1 tag=test' 'realloc a 2'
  refuses 'only with tag=mtTest' 'reserve a 4K'
  refuses 'only with tag=mtTest' 'arena a tag=gc'
  refuses 'align=' 'reserve a 4K tag=test align=1M'
  refuses 'depends on the release' 'malloc a 1 tag=symbol'
  refuses 'may not name this tag' 'malloc a 1 tag=thread'
  refuses 'start of a block' 'malloc a 100 tag=test' 'free a+16'
  refuses 'fails= has no test' 'commit 0x1000 4K fails=not-reserved'
  refuses 'only a summary' 'report exit'
  refuses 'its own format' 'report as=jdk17'
  refuses "only mtTest's figures" 'expect total.malloc.size == 0'
  refuses "a site's figure" 'malloc a 1 tag=test site=s' 'expect test.malloc.size == 1 site=s'
  refuses 'not peaks' 'expect test.malloc.peak == 0'
  refuses 'blocks of mtTest themselves' 'arena a tag=test' 'expect test.malloc.count == 0'
}

test_what_a_real_system_would_not_do_is_refused() {
  refuses 'whole pages' 'reserve a 100 tag=test'
  refuses 'over another region' 'reserve a 4K tag=test' 'reserve b 4K tag=test at=a'
  refuses 'must be reserved' 'reserve a 4K tag=test' 'release a' 'uncommit a 4K'
  refuses 'no report here' 'report summary.diff'
  refuses 'expected 1, found 0' 'expect test.malloc.size == 1'
}

test_a_test_that_would_not_see_the_check_is_refused() {
  refuses 'would not see them' 'malloc a 1M tag=mtGC' 'report summary'
  refuses 'would not see them' 'arena a tag=test' 'malloc b 1 tag=test' 'report summary'
  exits 2 scn export --jtreg "$SOURCE/scenarios/defects/count-is-one-short.scn"
  err_has 'raw-counts is about'
  printf '%s\n' thread-per-step 'malloc b 1 tag=test' report >a.scn
  exits 2 scn export --jtreg a.scn
  err_has 'one thread'
  printf '%s\n' report 'malloc b 1 tag=test' >a.scn
  exits 2 scn export --jtreg a.scn
  err_has 'would check nothing'
}

test_the_header_requires_pages_that_fit_the_ranges() {
  printf '%s\n' 'reserve r 1M tag=test' 'commit r+48K 64K' report >a.scn
  exits 0 scn export --jtreg a.scn
  out_has '@requires vm.bits == 64'
  out_has '@requires vm.pageSize <= 16384'
  sed -i s/48K/128K/ a.scn
  exits 0 scn export --jtreg a.scn
  out_lacks vm.pageSize
}

test_a_long_scenario_is_refused() {
  printf '%s\n' 'repeat 1000000' 'malloc b 1 tag=test' end report >a.scn
  exits 2 scn export --jtreg a.scn
  err_has 'at most 2000'
  printf '%s\n' 'malloc b 1 tag=test' 'repeat 900' report end >a.scn
  exits 2 scn export --jtreg a.scn
  err_has 'at most 2000'
}

test_wrong_usage() {
  echo report >a.scn
  exits 2 scn export a.scn
  err_has 'scn export --jtreg FILE'
  exits 2 scn export --jtreg
  exits 2 scn export --jtreg --profile jdk11 a.scn
  err_has 'which jdk11 lacks'
  printf '%s\n' 'level off' report >a.scn
  exits 2 scn export --jtreg a.scn
  err_has 'tracking off'
}

run_tests
