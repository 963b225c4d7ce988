#!/usr/bin/env bash
# Each fenced block tagged scn in the README and the manual is a whole scenario that passes.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# Writes each block to PAGE-LINE.scn, so that a failure says where it is.
extract() {
  awk '/^ *```/ { file = "" }
       file { print >file }
       /^ *```scn *$/ { file = FILENAME; sub(/.*\//, "", file); file = file "-" FNR ".scn" }' "$@"
}

test_examples_bless_and_run() {
  extract "$SOURCE/README.md" "$SOURCE"/docs/*.md
  exits 0 scn bless .
  exits 0 scn run .
}

test_a_wrong_example_would_be_noticed() {
  printf '%s\n' '```sh' 'ls' '```' '```scn' 'expect total.mmap.reserved == 1' '```' 'Text.' >a.md
  extract a.md
  exits 1 scn bless .
  out_has 'a.md-4.scn:1: expect'
}

run_tests
