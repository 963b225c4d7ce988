#!/usr/bin/env bash
# Wrong usage and wrong input. The parser's messages one by one are in ../harness/test_parser.c.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_a_mistake_is_pointed_at_and_nothing_runs() {
  echo 'expect total.malloc.count == 1' >a.scn
  printf '%s\n' report $'\treserve é 1M tag=mtTset' >b.scn
  printf '%s\n' "b.scn:2:19: unknown tag 'mtTset'; did you mean 'mtTest'?" \
    $'  \treserve é 1M tag=mtTset' $'  \t                 ^' >expected
  local command
  for command in 'run .' 'bless .' 'check .' 'show b.scn' 'trace b.scn'; do
    exits 2 scn "${command% *}" "${command#* }"
    same_file expected "$ERR"
    holds test ! -s "$OUT"
  done
}

test_other_encodings_are_told_so() {
  printf 'report\n# caf\xe9\n' >latin1.scn
  echo report | iconv -t UTF-16 >utf16.scn
  echo report | iconv -t UTF-16LE >no-bom.scn
  exits 2 scn run
  err_has 'latin1.scn:2:6: the file is not UTF-8'
  err_has 'utf16.scn:1:1: the file is not UTF-8'
  err_has 'no-bom.scn:1:2: the file is not UTF-8'
}

test_an_empty_selection_fails() {
  local command
  for command in run bless check; do
    exits 2 scn "$command"
    err_has 'no .scn files in the current folder'
  done
}

test_wrong_paths() {
  echo report >a.scn
  exits 0 scn bless
  exits 2 scn run a.scn gone.scn
  err_has 'gone.scn: No such file'
  exits 2 scn run a.jdk25.golden
  err_has 'is a golden file; name its scenario'
  exits 2 scn show .
  err_has 'Is a directory'
  exits 2 scn show a.scn a.scn
  err_has 'name one scenario file'
  ln -s nowhere link.scn
  exits 2 scn run
  err_has 'link.scn: No such file'
}

test_wrong_options() {
  echo report >a.scn
  exits 2 scn run --porfile jdk8
  err_has "see 'scn run --help'"
  exits 2 scn run --profile jdk9
  err_has 'the profiles are jdk8, jdk11, jdk17, jdk21, jdk25'
  exits 2 scn run -j 0
  err_has '-j takes a number'
  exits 2 scn run --timeout 0
  err_has '--timeout takes a number'
  exits 2 scn run --profile jdk8 --jvm .
  err_has 'does not go with --jvm'
  exits 2 scn show a.scn --profile jdk8 --jvm .
  err_has 'does not go with --jvm'
}

test_commands_and_their_help() {
  exits 2 scn
  err_has 'Usage: scn COMMAND'
  exits 2 scn rnu
  err_has "did you mean 'run'?"
  exits 0 scn --version
  holds grep -qxE 'scn [0-9]+\.[0-9]+\.[0-9]+' "$OUT"
  local command
  for command in run show trace bless check; do
    exits 0 scn "$command" --help
    out_has "scn $command [OPTION"
  done
}

test_output_that_cannot_be_written_is_an_error() {
  echo report >a.scn
  exits 2 bash -c "\"\$SCN\" show a.scn >/dev/full"
  err_has 'cannot write to standard output'
}

run_tests
