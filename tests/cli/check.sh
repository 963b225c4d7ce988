#!/usr/bin/env bash
# scn check: parsing alone, and orphaned goldens.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_nothing_is_run() {
  echo 'expect total.malloc.count == 1' >a.scn
  exits 0 scn check
  out_has '1 scenario parsed, 0 orphaned goldens'
}

test_each_kind_of_orphan_is_listed() {
  echo report >a.b.scn
  echo 'expect total.malloc.count == 0' >silent.scn
  touch {a.b.jdk25,a.b.jdk8,a.b.jdk99,a.b.JDK25,a.b,gone.jdk25,silent.jdk25}.golden
  exits 1 scn check
  out_has 'a.b.jdk8.golden: orphaned golden: its scenario does not use that profile'
  out_has 'a.b.jdk99.golden: orphaned golden: its name has no known profile'
  out_has 'gone.jdk25.golden: orphaned golden: no scenario of that name is beside it'
  out_has 'silent.jdk25.golden: orphaned golden: its scenario prints nothing'
  out_has '2 scenarios parsed, 6 orphaned goldens'
}

test_every_file_with_a_mistake_is_named() {
  echo reprot | tee a.scn >b.scn
  exits 2 scn check
  err_has 'a.scn:1:1: '
  err_has 'b.scn:1:1: '
}

run_tests
