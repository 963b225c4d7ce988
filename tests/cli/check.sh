#!/usr/bin/env bash
# scn check, and how every command finds and treats scenarios and their goldens.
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

test_a_pin_needs_its_xfail() {
  printf '%s\n' 'xfail jdk21 "why"' 'expect total.malloc.count == 0' >a.scn
  touch {a.jdk21,a.jdk25,a.jdk99,gone.jdk21}.xfail
  exits 1 scn check
  out_has 'a.jdk25.xfail: orphaned pin: its scenario has no xfail for that profile'
  out_has 'a.jdk99.xfail: orphaned pin: its name has no known profile'
  out_has 'gone.jdk21.xfail: orphaned pin: no scenario of that name is beside it'
  out_lacks a.jdk21.xfail
}

test_every_file_with_a_mistake_is_named() {
  echo reprot | tee a.scn >b.scn
  exits 2 scn check
  err_has 'a.scn:1:1: '
  err_has 'b.scn:1:1: '
}

test_a_linked_scenario_has_goldens_of_its_own() {
  echo report >a.scn
  exits 0 scn bless
  ln -s a.scn b.scn
  ln a.scn c.scn
  echo wrong | tee b.jdk25.golden >c.jdk25.golden
  ln -s a.jdk25.golden gone.jdk25.golden
  exits 1 scn check . ./a.scn
  out_has 'gone.jdk25.golden: orphaned golden'
  out_has '3 scenarios parsed, 1 orphaned golden'
  rm gone.jdk25.golden
  exits 1 scn run
  out_has '1 passed, 2 failed'
}

test_a_linked_golden_is_written_through() {
  echo report >a.scn
  echo old >kept-elsewhere
  ln -s kept-elsewhere a.jdk25.golden
  exits 0 scn bless
  holds test -L a.jdk25.golden
  holds grep -q '^Total' kept-elsewhere
  rm kept-elsewhere
  exits 2 scn run a.scn
  out_has 'a.jdk25.golden: No such file'
}

test_a_fifo_is_read_only_where_it_is_named() {
  echo report >a.scn
  mkfifo f.scn a.jdk25.golden
  exits 2 timeout 60 "$SCN" check
  err_has 'f.scn is not a plain file'
  exits 2 timeout 60 "$SCN" run a.scn
  out_has 'a.jdk25.golden: a golden cannot be a FIFO'
  exits 0 scn check <(echo report)
}

# Root may search any folder, unless it gives up that right.
without_privilege() {
  if ((EUID == 0)); then setpriv --bounding-set=-dac_override,-dac_read_search "$@"; else "$@"; fi
}

test_a_folder_that_cannot_be_searched_is_an_error() {
  mkdir -p shut/inner
  echo report | tee a.scn >shut/inner/b.scn
  trap 'chmod 755 shut' EXIT
  chmod 444 shut
  exits 2 without_privilege "$SCN" check
  err_has 'shut/inner: Permission denied'
  chmod 111 shut
  exits 2 without_privilege "$SCN" check
  err_has 'Permission denied'
}

test_a_run_that_is_killed_during_a_diff_leaves_no_file() {
  mkdir bin tmp
  echo report >a.scn
  echo wrong >a.jdk25.golden
  printf '%s\n' '#!/bin/sh' "kill -TERM \$PPID" >bin/diff
  chmod +x bin/diff
  exits 143 env PATH="$PWD/bin:$PATH" TMPDIR="$PWD/tmp" "$SCN" run
  holds rmdir tmp
}

test_a_suffix_in_capitals_is_not_passed_over() {
  echo report | tee a.scn >X.SCN
  exits 2 scn check
  err_has 'X.SCN would not be run'
}

run_tests
