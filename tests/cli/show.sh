#!/usr/bin/env bash
# scn show: the transcript.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_the_transcript_is_the_golden_under_each_profile() {
  printf '%s\n' 'profiles all' 'malloc b 100 tag=mtGC site=f' 'report detail scale=1' >a.scn
  exits 0 scn bless
  local profile
  for profile in jdk8 jdk11 jdk17 jdk21 jdk25; do
    exits 0 scn show a.scn --profile "$profile"
    same_file "a.$profile.golden" "$OUT"
  done
  exits 0 scn show - <a.scn
  same_file a.jdk25.golden "$OUT"
  exits 1 cmp a.jdk8.golden a.jdk25.golden
}

test_the_default_is_a_profile_that_the_scenario_names() {
  printf '%s\n' 'profiles jdk8 jdk17' 'report' >a.scn
  exits 0 scn bless
  exits 0 scn show a.scn
  same_file a.jdk17.golden "$OUT"
}

test_spelling_and_layout_do_not_reach_the_transcript() {
  printf '%s\n' 'reserve heap 1M tag=mtJavaHeap' 'commit heap+64K 4K' 'malloc b 100 tag=mtGC' \
    'pp heap+64K' 'pp b+4' 'report detail scale=KB' >clean.scn
  printf '%b' '\xef\xbb\xbf# é\r\n\r\n\tRESERVE  heap 0x100000 TAG = "java heap" # why\r' \
    'Commit\xc2\xa0heap + 64kb\t4096  \n\xc2\xa0 malloc b tag=gc 100B\npp heap +64k\n' \
    '\xef\xbb\xbfPP b+ 4\xe2\x80\x8b\nreport DETAIL scale=k' >typed.scn
  scn show clean.scn >clean
  exits 0 scn show typed.scn
  same_file clean "$OUT"
  printf '%s\n' '=== pp heap+64K' '=== pp b+4' '=== report detail scale=KB' >headings
  grep '^===' clean >found
  same_file headings found
}

test_a_failure_goes_to_standard_error() {
  printf '%s\n' 'expect total.malloc.count == 1' report >a.scn
  exits 1 scn show a.scn
  out_has 'Native Memory Tracking:'
  out_lacks expected
  err_has 'a.scn:1: expect total.malloc.count == 1'
}

test_a_tag_that_the_profile_lacks_is_a_skip() {
  printf '%s\n' 'reserve a 1M tag=mtMetaspace' report >a.scn
  exits 77 scn show a.scn --profile jdk8
  err_has 'jdk8 has no tag mtMetaspace'
}

run_tests
