#!/usr/bin/env bash
# <nmt/cmocka.h>, from an installed tree that has been moved.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
need_jdks 21.0.2 25.0.2 8.0.472
unset SCN_JVM

EXAMPLE=$SOURCE/docs/examples/unit_test.c
PREFIX=$(mktemp -d)
trap 'rm -rf "$PREFIX"' EXIT
cmake --install "$BUILD" --prefix "$PREFIX/first" >/dev/null && mv "$PREFIX"/{first,moved} || exit

compile() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find "$PREFIX" -name nmt-cmocka.pc)") \
    pkg-config --cflags --libs nmt-cmocka)
  exits 0 cc -Wall -Wextra -Wconversion -Werror "$1" "${flags[@]}" -o program
  mkdir -p tmp
  export TMPDIR=$PWD/tmp
}

# compile_test STATEMENT...: the first statement is on line 3 of test.c.
compile_test() {
  printf '%s\n' '#include <nmt/cmocka.h>' \
    'static void test(void **state) { (void)state; scn_script *s = scn_script_new();' "$@" '}' \
    'int main(void) { const struct CMUnitTest tests[] = {cmocka_unit_test(test)};' \
    'return cmocka_run_group_tests(tests, NULL, NULL); }' >test.c
  compile test.c
}

test_the_example_passes_and_leaves_nothing() {
  compile "$EXAMPLE"
  exits 0 ./program
  err_has 'tests the reference and not HotSpot'
  SCN_JVM=$JDKS/25.0.2 exits 0 ./program
  err_has '[  PASSED  ] 1 test(s)'
  holds rmdir tmp
}

test_the_page_has_the_example() {
  awk '/^```/ { inside = /^```c$/; next } inside' "$SOURCE/docs/unit-tests.md" >page.c
  same_file "$EXAMPLE" page.c
}

test_the_cmake_target() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(outside C)' \
    'find_package(nmt 1.2 REQUIRED)' "add_executable(program \"$EXAMPLE\")" \
    'target_link_libraries(program PRIVATE nmt::cmocka)' >CMakeLists.txt
  exits 0 cmake -B build "-DCMAKE_PREFIX_PATH=$PREFIX/moved"
  exits 0 cmake --build build
  exits 0 build/program
}

test_a_failure_names_the_line_that_added_it() {
  compile_test 'scn_add(s, "malloc a 1K tag=mtGC\n\nmalloc b 1K tag=mtGC\n");' \
    'scn_add(s, "expect mtGC.malloc.size == %d", 7);' 'assert_scn_passes(s);'
  exits 1 ./program
  holds grep -q '^test.c:4: .*expect mtGC.malloc.size == 7' "$ERR"
  exits 1 scn run tmp/*/script.scn
  out_has 'expected 7, found 2048'
}

test_a_mistake_names_it_too() {
  compile_test 'scn_add(s, "report");' 'scn_add(s, "comit heap 4K");' 'assert_scn_passes(s);'
  exits 1 ./program
  holds grep -q '^test.c:4: .*comit' "$ERR"
}

test_a_script_that_checks_nothing_fails() {
  compile_test 'assert_scn_passes(s);'
  exits 1 ./program
}

# JDK 21.0.2 has no peak of committed memory.
test_a_library_that_differs_fails_and_can_be_shrunk() {
  compile_test 'scn_add(s, "malloc spare 1 tag=mtGC\nreserve heap 1M tag=mtTest\ncommit heap 4K");' \
    'scn_add(s, "report summary");' 'assert_scn_passes(s);'
  SCN_JVM=$JDKS/25.0.2 exits 0 ./program
  SCN_JVM=$JDKS/21.0.2 exits 1 ./program
  holds grep -q '^test.c:4: .*report summary' "$ERR"
  exits 0 scn shrink --jvm "$JDKS/21.0.2" tmp/*/script.scn
  out_lacks spare
}

test_a_jdk_that_is_not_there_fails() {
  compile "$EXAMPLE"
  SCN_JVM=/nonexistent exits 1 ./program
  SCN_JVM='' exits 1 ./program
}

test_what_the_jdk_lacks_is_skipped() {
  local last
  for last in 'scn_add(s, "expect mtGC.mmap.peak == 0"); assert_scn_passes(s);' \
    'scn_figure(s, "mtGC.mmap.peak");'; do
    compile_test 'scn_add(s, "reserve heap 4K tag=mtGC");' "$last"
    SCN_JVM=$JDKS/8.0.472 exits 0 ./program
    err_has '[  SKIPPED ] 1 test(s)'
  done
}

test_no_answer_comes_from_a_script_that_fails() {
  local question
  for question in 'scn_figure(s, "mtGC.malloc.size");' 'scn_report(s, "summary");'; do
    compile_test 'scn_add(s, "expect mtGC.malloc.size == 7");' "$question"
    exits 1 ./program
    holds grep -q '^test.c:3: ' "$ERR"
  done
}

test_a_report_that_varies_is_not_taken_for_the_one_before() {
  compile_test 'scn_add(s, "report\ntogether 2\nmalloc a 1 tag=mtGC\nend");' 'scn_report(s, "summary");'
  exits 1 ./program
  err_has 'test.c:4: this report varies'
}

run_tests
