#!/usr/bin/env bash
# scn fuzz and scn shrink on real libraries.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 8.0.472 11.0.30 17.0.18 21.0.10 25.0.2

can_test() {
  [[ $1 == *.* ]] || has_mainline "$1" && return
  echo "NOT TESTED: the build of JDK $1 that its profile describes is not here"
  return 1
}

operations_in() { grep -cvE '^(#|profiles|level|site|$)' "$1"; }

test_a_seeded_round_on_each_release() {
  local jdk
  for jdk in $(profiled_jdks); do
    exits 0 scn fuzz --jvm "$JDKS/$jdk" --seed 1 --operations 20000
    out_has ', 0 findings'
    out_lacks 'are not counted'
  done
}

test_the_middle_release_defect_is_found_and_shrunk() {
  local jdk finding
  for jdk in 17.0.18 25.0.2; do
    exits 1 scn fuzz --jvm "$JDKS/$jdk" --include-known --seed 1 --operations 60000 --out "$jdk"
    finding=$jdk/middle-release-jdk${jdk%%.*}-seed1.scn
    holds test "$(grep -c "^finding $jdk/middle-release" "$OUT")" = 1
    holds grep -q 'seed 1' "$finding"
    holds test "$(operations_in "$finding")" -le 8
    exits 1 scn run --jvm "$JDKS/$jdk" "$finding"
  done
}

test_the_retag_defect_of_27_is_found_and_shrunk() {
  can_test 27 || return 0
  exits 1 scn fuzz --jvm "$JDKS/27" --include-known --seed 1 --operations 20000
  local finding=findings/old-tag-keeps-its-bytes-jdk27-seed1.scn
  holds test "$(operations_in $finding)" -le 4
  exits 1 scn run --jvm "$JDKS/27" $finding
  can_test 28 || return 0
  exits 0 scn run --jvm "$JDKS/28" $finding
}

test_a_finding_that_cannot_be_saved_is_shown() {
  touch file
  exits 2 scn fuzz --jvm "$JDKS/25.0.2" --include-known --seed 1 --operations 60000 --out file/folder
  err_has 'cannot make the folder file/folder'
  out_has 'finding (not saved)'
  out_has 'profiles jdk25'
}

test_a_library_that_never_starts_is_no_finding() {
  TMPDIR=/nonexistent exits 2 scn fuzz --jvm "$JDKS/25.0.2" --operations 100
  err_has /nonexistent
  holds test ! -e findings
  TMPDIR=/nonexistent exits 2 scn shrink --jvm "$JDKS/25.0.2" "$SOURCE/scenarios/defects/middle-release.scn"
  holds test ! -s "$OUT"
}

test_shrink_drops_what_both_sides_count_alike() {
  {
    for i in {1..50}; do echo "reserve other$i 4K tag=mtThreadStack"; done
    printf '%s\n' 'reserve a 64K tag=mtThreadStack' 'reserve b 64K tag=mtThreadStack at=a+64K' \
      'reserve heap 128K tag=mtTest at=a' 'expect mtThreadStack.mmap.reserved == 264K'
  } >long.scn
  exits 0 scn shrink --jvm "$JDKS/25.0.2" long.scn
  cp "$OUT" short.scn
  holds test "$(operations_in short.scn)" = 4
  exits 0 scn run short.scn
  exits 1 scn run --jvm "$JDKS/25.0.2" short.scn
}

test_shrink_keeps_the_disagreement() {
  {
    echo 'reserve heap 1M tag=gc site=reserver # the region'
    for i in {1..20}; do echo "malloc block$i 100 tag=test"; done
    printf '%s\n' 'commit heap 64K' 'commit heap+512K 64K' 'report summary' 'commit heap+768K 64K' \
      'release heap+256K 128K' 'free block3' 'report detail scale=KB'
  } >long.scn
  exits 0 scn shrink --jvm "$JDKS/25.0.2" long.scn
  cp "$OUT" short.scn
  holds test "$(operations_in short.scn)" = 6
  exits 1 scn run --jvm "$JDKS/25.0.2" short.scn
}

run_tests
