#!/usr/bin/env bash
# nmt_add_scenarios(), as a project with no code of its own sees it.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

# project ARGUMENTS: a project that is one call.
project() {
  exits 0 cmake --install "$BUILD" --prefix "$PWD/prefix"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(outside C)' \
    'find_package(nmt REQUIRED)' "nmt_add_scenarios($1)" >CMakeLists.txt
}

configure() { cmake -B build "-DCMAKE_PREFIX_PATH=$PWD/prefix" "$@"; }
tests() { ctest --test-dir build --no-tests=error "$@"; }

# scenario FILE [LINE]
scenario() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${2:-}" 'expect total.mmap.reserved == 0' >"$1"
}

test_scenarios_are_found_and_labelled_without_a_build() {
  project 'DIRECTORY suite'
  scenario suite/regions/a.scn
  exits 0 configure
  scenario suite/regions/b.scn 'skip jdk25 "for the test"'
  scenario suite/heap/c.scn 'reserve r 4K'
  exits 0 tests -L regions
  out_has 'suite/regions/a ..'
  out_has 'suite/regions/b (Skipped)'
  out_lacks suite/heap/c
  exits 8 tests -L heap
  out_has 'suite/heap/c (Failed)'
}

test_names_stay_text() {
  # shellcheck disable=SC2016
  local name folder='my [suite; $<x> ${y} "z"' \
    names=('a b' 'a;b' 'a[b' 'b]]c' 'q"u' "q'u" '${HOME}' '$<CONFIG>' 'a\b' '-n' '#é' $'x\ny' 't;[ c/a' '%3B' "end\\")
  project "DIRECTORY [=[$folder]=]"
  for name in "${names[@]}"; do scenario "$folder/$name.scn"; done
  exits 0 configure
  exits 0 tests
  out_has "0 tests failed out of $((${#names[@]} + 1))"
  for name in "${names[@]}"; do out_has "$folder/${name%$'\n'*}"; done
  exits 0 tests -L '^t;\[ c$'
  out_has '0 tests failed out of 1'
}

test_nothing_passes_by_absence() {
  project 'DIRECTORY suite'
  exits 0 configure
  exits 8 tests
  mkdir suite
  exits 8 tests
  scenario suite/a.scn
  exits 0 tests
  touch suite/gone.jdk25.golden
  exits 8 tests --output-on-failure
  out_has gone.jdk25.golden
}

test_each_jdk_adds_a_test() {
  project 'JVM one/jdk two/jdk "with blank/" DIRECTORY suite other'
  scenario suite/a.scn
  scenario other/b.scn
  exits 0 configure
  exits 8 tests -L jvm --verbose
  out_has '6 tests failed out of 6'
  out_has 'suite/a@jdk '
  out_has "suite/a@$PWD/two/jdk "
  out_has "\"--jvm\" \"$PWD/with blank\" \"$PWD/other/b.scn\""
  exits 0 tests -LE jvm
}

test_each_jdk_has_a_name_and_a_label() {
  project 'DIRECTORY suite JVM a/25.0.2/lib/jvm b/fastdebug/images/jdk/bin/java c/lib/server/libjvm.so 28'
  scenario suite/a.scn
  exits 0 configure
  local name
  for name in 25.0.2 fastdebug c 28; do
    exits 0 tests --show-only --verbose -L "^$name\$"
    out_has ": suite/a@$name"
    out_has 'Total Tests: 1'
  done
  out_has '"--jvm" "28"'
}

test_an_outcome_whose_scenario_is_gone_fails() {
  project 'DIRECTORY suite other JVM jdk BASELINE gate'
  scenario suite/regions/a.scn
  scenario other/b.scn
  mkdir -p gate/{regions,other}
  touch gate/regions/a.outcome gate/other/b.outcome
  exits 0 configure
  exits 0 tests -L '^jdk$' -R check
  rm suite/regions/a.scn
  scenario suite/heap/c.scn
  exits 8 tests -L '^jdk$' -R check --output-on-failure
  out_has 'regions/a.outcome: orphaned outcome'
}

test_each_jdk_may_have_a_baseline() {
  project 'DIRECTORY suite JVM one two BASELINE "gate;1" gate2'
  scenario suite/a.scn
  exits 0 configure
  exits 8 tests -L jvm --verbose
  out_has "\"--jvm\" \"$PWD/one\" \"--baseline\" \"$PWD/gate;1\" \"$PWD/suite/a.scn\""
  out_has "\"--jvm\" \"$PWD/two\" \"--baseline\" \"$PWD/gate2\""
}

test_wrong_calls_are_refused() {
  local call
  project 'DIRECTORY suite JVM one two BASELINE gate'
  exits 1 configure
  err_has 'BASELINE takes one folder for each JDK'
  # shellcheck disable=SC2016
  for call in 'DIRECTORY suite JVM ${JDK}' 'JVM ${JDK} DIRECTORY suite'; do
    project "$call"
    exits 1 configure
    err_has 'nothing follows JVM'
  done
  project suite
  exits 1 configure
  err_has "unexpected argument 'suite'"
  project 'JVM jdk'
  exits 1 configure
  err_has 'no folder is given'
}

test_generators_with_several_configurations() {
  project 'DIRECTORY suite'
  scenario suite/a.scn
  exits 0 configure -G 'Ninja Multi-Config'
  exits 0 tests -C Release
  out_has '0 tests failed out of 2'
}

run_tests
