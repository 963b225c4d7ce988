#!/usr/bin/env bash
# The faults that ci/mutate plants.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

mutants() { awk -v seed="$1" -f "$SOURCE/ci/mutants.awk" "${@:2}"; }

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

run_tests
