#!/usr/bin/env bash
# The faults that ci/mutate plants, and its run on a small stand-in for libnmt.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

STRENGTH=$SOURCE/ci/strength

mutants() { awk -v seed="$1" -f "$STRENGTH/random.awk" -f "$STRENGTH/source-faults.awk" "${@:2}"; }

test_code_is_changed_and_comments_are_not() {
  cat >a.c <<'END'
#include "a.h"
/* a < b, "quoted" and 7
 * count++; */
int f(int a) {
  int b = a;
  if (a < 9) say("1 < 2 /*", '"');
  a->b[i] += b; /* 3 */
  return b;
}
END
  cat >expected <<'END'
6|flipped comparison|  if (a >= 9) say("1 < 2 /*", '"');
6|off by one|  if (a <= 9) say("1 < 2 /*", '"');
6|off by one|  if (a < 10) say("1 < 2 /*", '"');
6|changed string|  if (a < 9) say("~1 < 2 /*", '"');
6|dropped statement|  ;
7|dropped statement|  ;
END
  mutants 1 a.c | cut -f 3- | tr '\t' '|' >actual
  same_file expected actual
}

test_the_seed_alone_decides_the_order() {
  mutants 1 "$SOURCE/nmt/src/arena.c" | sort -n | cut -f 2- >first
  mutants 1 "$SOURCE/nmt/src/arena.c" | sort -n | cut -f 2- >again
  mutants 2 "$SOURCE/nmt/src/arena.c" | sort -n | cut -f 2- >other
  same_file first again
  exits 1 cmp first other
}

test_a_jump_is_negated_and_an_ordering_one_is_also_moved() {
  tr '|' '\t' >instructions <<'END'
f|0|10|74 05|je 17
f|2|12|0f 82 00 01 00 00|jb 118
f|8|18|3e 7f 02|jg,pt 1d
f|11|1b|eb 72|jmp 8f
f|13|1d|48 0f 42 c7|cmovb %rdi,%rax
END
  cat >expected <<'END'
10|10|75|negated|je becomes jne
12|13|83|negated|jb becomes jae
12|13|86|boundary|jb becomes jbe
18|19|7e|negated|jg becomes jle
18|19|7d|boundary|jg becomes jge
END
  awk -f "$STRENGTH/hex.awk" -f "$STRENGTH/random.awk" -f "$STRENGTH/jump-faults.awk" instructions |
    cut -f 4- | tr '\t' '|' >actual
  same_file expected actual
}

test_only_the_functions_of_nmt_count() {
  cat >symbols <<'END'
16 8 t MemBaseline::MemBaseline()
16 8 t MemBaseline::MemBaseline()
32 8 t ZVirtualMemoryManager::insert(MemBaseline::SortingOrder)
48 8 t Treap<int, InlinePrinter::Cmp>::merge()
64 8 t Treap<unsigned long, VMATree::IntervalChange>::merge()
80 8 t MallocHeader* MallocHeader::resolve<void*>(void*)
96 8 b MemTracker::_baseline
END
  awk -v patterns="$STRENGTH/nmt-functions.txt" -f "$STRENGTH/functions.awk" symbols >chosen
  holds test "$(cut -f 1 chosen | xargs)" = "16 64 80"
}

test_a_function_is_unused_if_only_unused_ones_refer_to_it() {
  printf '%s\t8\t%s\n' 16 called 32 cold 48 dead 64 'called by dead' 80 virtual 96 exported >functions
  cat >library <<'END'
0000000000000000 <other>:
       0:	call   10 <called>
0000000000000010 <called>:
      10:	je     24 <cold+0x4>
0000000000000030 <dead>:
      30:	call   40 <called_by_dead>
      35:	jmp    30 <dead>
0000000000000000 g    DF .text	0000000000000008  Base        other
0000000000000060 g    DF .text	0000000000000008  Base        exported
0000000000001000 R_X86_64_RELATIVE  *ABS*+0x0000000000000050
END
  awk -f "$STRENGTH/hex.awk" -f "$STRENGTH/unused.awk" functions library | sort >unused
  holds test "$(paste -sd , unused)" = "called by dead,dead"
}

# Each stage of ci/mutate checks one of its numbers, and none checks the last.
make_small_project() {
  mkdir -p nmt harness cmocka scenarios tests/{nmt,scenarios} docs
  cp -r "$SOURCE/ci" .
  : >ci/packages.txt
  printf 'int %s;\n' 'scenario = 1' 'unit = 1' 'asan = 1' 'tsan = 1' 'unchecked = 1' >nmt/numbers.c
  echo 'extern int NUMBER; int main(void) { return NUMBER != 1; }' >harness/check.c
  cat >CMakeLists.txt <<'END'
project(small C)
enable_testing()
set(NUMBER unit CACHE STRING "")
add_executable(scn nmt/numbers.c harness/check.c)
target_compile_definitions(scn PRIVATE NUMBER=scenario)
add_subdirectory(tests/nmt)
END
  cat >tests/nmt/CMakeLists.txt <<'END'
add_executable(check ../../nmt/numbers.c ../../harness/check.c)
target_compile_definitions(check PRIVATE NUMBER=${NUMBER})
add_test(NAME check COMMAND check)
set_tests_properties(check PROPERTIES LABELS threads)
END
  cat >CMakePresets.json <<'END'
{"version": 3, "configurePresets": [{"name": "asan", "cacheVariables": {"NUMBER": "asan"}},
                                    {"name": "tsan", "cacheVariables": {"NUMBER": "tsan"}}]}
END
}

test_every_kind_of_test_counts_and_survivors_fail_a_floor() {
  make_small_project
  exits 1 ci/mutate
  out_has "nmt/numbers.c:5: survived: off by one"
  out_has "+int unchecked = 2;"
  out_has "4 of 5 faults caught (80.0%)"
  local stage
  for stage in plain/scenarios plain/tests asan/tests tsan/threads; do out_has "1 first by $stage"; done
  out_has "below the floor of 95%"
}

test_tests_that_fail_with_no_fault_are_an_error() {
  make_small_project
  sed -i 's/scenario = 1/scenario = 0/' nmt/numbers.c
  exits 2 ci/mutate
  out_lacks "caught"
}

test_wrong_usage() {
  exits 2 "$SOURCE/ci/mutate" --count 0
  err_has "--count must be at least 1"
  exits 2 "$SOURCE/ci/mutate" --jvm nowhere
  err_has "there is no nowhere"
  exits 2 "$SOURCE/ci/mutate" "$SOURCE/README.md"
  err_has "is not a C file of nmt/"
  exits 2 "$SOURCE/ci/coverage" MemBaseline
  err_has "without --jvm"
}

run_tests
