#!/usr/bin/env bash
# --jvm on a debug build. No package has one, so SCN_DEBUG_JVM names your own, of JDK 21 or later.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
if [[ -z ${SCN_DEBUG_JVM:-} ]]; then
  echo "NOT TESTED: debug builds, as SCN_DEBUG_JVM names no fastdebug or slowdebug libjvm.so"
  exit 77
fi

on_debug() { scn "$1" --jvm "$SCN_DEBUG_JVM" "${@:2}"; }

test_the_suite_is_green_with_no_baseline() {
  exits 0 on_debug run -v "$SOURCE/scenarios"
  out_has ' debug]'
}

test_a_fuzz_run_finds_nothing() {
  exits 0 on_debug fuzz --seed 1 --operations 50000
  out_has ' 0 findings'
}

test_an_assertion_is_an_outcome_with_its_explanation_and_no_line_number() {
  printf '%s\n' 'malloc a 1K tag=mtNone' 'report summary' >a.scn
  exits 1 on_debug run a.scn
  out_has '(mallocSiteTable.cpp:'
  on_debug bless --baseline stored a.scn >"$OUT" 2>"$ERR" || true
  holds grep -rqx 'the library stopped with a fatal error: assert(.*) failed: Should have a real .*' stored
}

test_an_asserted_refusal_is_checked_and_leaves_the_tracker_as_it_was() {
  printf '%s\n' 'malloc a 1K tag=mtTest' 'realloc a 2K tag=mtGC fails=wrong-tag' \
    'expect mtTest.malloc.size == 1K' >a.scn
  exits 0 on_debug run a.scn
  out_lacks 'Refused by the reference alone'
}

# The first report asserts that there is a region, and is made again with assertions off.
test_assertions_are_on_again_after_a_report_of_an_empty_tracker() {
  printf '%s\n' 'report detail' 'malloc a 1K tag=mtNone' 'expect mtNone.malloc.size == 1K' >a.scn
  exits 1 on_debug run a.scn
  out_has 'a.scn:2: malloc'
}

test_a_debug_build_leaves_a_product_pin_alone_and_has_its_own_with_xfail_debug() {
  printf '%s\n' 'xfail all "no tag"' 'malloc a 1K tag=mtNone' 'report summary' >a.scn
  exits 0 on_debug bless a.scn
  local pin=(a.*.xfail)
  echo 'what a product build does' | tee product >"${pin[0]}"
  exits 1 on_debug bless a.scn
  out_has 'product builds go by this pin'
  same_file product "${pin[0]}"

  sed -i '1i xfail-debug all "it is asserted"' a.scn
  exits 0 on_debug bless a.scn
  same_file product "${pin[0]}"
  holds grep -q 'Should have a real' "${pin[0]}-debug"
  exits 0 on_debug run -v a.scn
  out_has 'debug]: it is asserted'
  cp product "${pin[0]}-debug"
  exits 1 on_debug run a.scn
  out_has 'this is not the pinned outcome'
}

run_tests
