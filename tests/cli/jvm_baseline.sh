#!/usr/bin/env bash
# One blessing makes the suite a gate for a build that has no profile.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 17.0.3 21.0.2 21.0.4 23.0.2
OLD=$JDKS/21.0.2 FIXED=$JDKS/21.0.4

peak() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' 'reserve heap 1M tag=mtTest' "commit heap ${2:-20K}" 'release heap' 'report' >"$1"
}

# Naming the library leaves out the live scenarios, which jvm_live.sh takes.
test_the_whole_suite_is_a_gate_after_one_blessing() {
  local library=lib/jvm/lib/server/libjvm.so
  cp -r "$SOURCE/scenarios" suite
  exits 1 scn run --jvm "$JDKS/23.0.2/$library" suite
  exits 0 scn bless --jvm "$JDKS/23.0.2/$library" --baseline gate suite
  exits 0 scn run --jvm "$JDKS/23.0.2/$library" --baseline gate suite
  holds grep -qE '^[0-9]{3} passed, 0 failed' "$OUT"
  holds diff -r "$SOURCE/scenarios" suite
  exits 1 scn run --jvm "$JDKS/17.0.3/$library" --baseline gate suite/reports
}

# A change here is the driver's. The scenarios were chosen to reach each kind of its calls.
test_the_stored_baselines_hold() {
  local version stored
  for version in 17.0.3 23.0.2; do
    mapfile -t stored < <(find "$SOURCE/tests/baselines/$version" -name '*.outcome' \
      -printf "$SOURCE/scenarios/%P\n" | sed 's/\.outcome$/.scn/')
    exits 0 scn run --jvm "$JDKS/$version" --baseline "$SOURCE/tests/baselines/$version" "${stored[@]}"
    holds grep -qE '^[2-3][0-9] passed, 0 failed' "$OUT"
  done
}

test_a_fix_turns_the_gate_red_and_is_named() {
  peak suite/peak.scn
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  out_has 'peak=20KB'
  exits 1 scn run --jvm "$FIXED" --baseline gate suite
  out_has 'suite/peak.scn [JDK 21.0.4]: the outcome has changed, and now agrees with the reference'
  out_has 'suite/peak.scn:4: report'
  out_has "bless --jvm $FIXED --baseline gate suite/peak.scn"
  exits 0 scn bless --jvm "$FIXED" --baseline gate suite/peak.scn
  out_has 'updated gate/suite/peak.outcome'
  exits 0 scn run --jvm "$FIXED" --baseline gate suite
  exits 1 scn run --jvm "$OLD" --baseline gate suite
  out_lacks 'now agrees'
}

test_blessing_lists_crashes_before_text() {
  peak suite/a.scn
  printf '%s\n' 'reserve heap 1M' 'commit heap+4K 0' 'expect total.mmap.committed == 0' >suite/z.scn
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  holds test "$(grep -n -m1 SIGSEGV "$OUT" | cut -d: -f1)" -lt "$(grep -n -m1 peak= "$OUT" | cut -d: -f1)"
  exits 0 scn run --jvm "$OLD" --baseline gate suite
  out_has '1 passed, 0 failed, 1 crashed or hung as stored'
}

test_a_check_that_fails_on_both_sides_is_listed_first() {
  peak suite/a.scn
  echo 'expect total.mmap.reserved == 1' >suite/b.scn
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  head -n 4 "$OUT" >first
  holds grep -qF 'suite/b.scn:1: expect total.mmap.reserved == 1' first
}

test_a_failure_of_scn_or_the_machine_is_never_stored() {
  printf '%s\n' 'malloc a 100T tag=mtTest' report >a.scn
  exits 2 scn bless --jvm "$OLD" --baseline gate a.scn
  out_has 'it could not be run on the library'
  holds test ! -e gate
}

test_two_folders_of_one_name_keep_their_own_outcomes() {
  peak suite/regions/a.scn 4K
  peak mine/regions/a.scn 8K
  echo 'expect mtTest.mmap.reserved == 0' >>mine/regions/a.scn
  exits 0 scn bless --jvm "$FIXED" --baseline gate suite/regions/a.scn
  exits 1 scn run --jvm "$FIXED" --baseline gate mine suite
  out_has '1 passed, 1 failed'
  exits 0 bash -c "$(sed -n 's/^To bless: //p' "$OUT")"
  exits 0 scn run --jvm "$FIXED" --baseline gate mine suite
  exits 0 scn run --jvm "$FIXED" --baseline gate suite
}

test_outcomes_are_found_from_any_folder() {
  peak suite/one/same/a.scn 4K
  peak suite/two/same/a.scn 8K
  echo 'expect mtTest.mmap.reserved == 1' >>suite/two/same/a.scn
  exits 0 scn bless --jvm "$FIXED" --baseline gate suite
  mv suite elsewhere
  cd elsewhere/two/same
  exits 0 scn run --jvm "$FIXED" --baseline ../../../gate a.scn "$PWD/../../one"
  exits 0 scn run --jvm "$FIXED" --baseline ../../../gate a.scn
}

test_nothing_passes_by_absence() {
  peak suite/a.scn
  peak suite/b.scn
  peak suite/c.scn
  exits 2 scn run --jvm "$OLD" --baseline gate suite
  err_has "the baseline 'gate' is no folder"
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  mv suite/c.scn suite/d.scn
  exits 1 scn run --jvm "$OLD" --baseline gate suite
  out_has 'the outcome gate/suite/d.outcome is missing'
  out_has 'gate/suite/c.outcome: orphaned outcome'
}

test_a_deleted_folder_fails_and_a_renamed_one_takes_its_outcomes_along() {
  peak suite/kept/a.scn
  peak suite/old/b.scn
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  mv suite/old aside
  exits 1 scn run --jvm "$OLD" --baseline gate suite
  out_has 'gate/old/b.outcome: orphaned outcome'
  exits 1 scn check --baseline gate suite
  mv aside suite/new
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  out_has 'moved gate/old/b.outcome to gate/new/b.outcome'
  holds test ! -e gate/old
  exits 0 scn run --jvm "$OLD" --baseline gate suite
  exits 2 scn check --baseline none suite
}

test_an_outcome_may_have_other_line_ends() {
  peak suite/a.scn
  exits 0 scn bless --jvm "$OLD" --baseline gate suite
  sed -i 's/$/\r/' gate/suite/a.outcome
  exits 0 scn run --jvm "$OLD" --baseline gate suite
}

test_wrong_calls_are_refused() {
  peak a.scn
  exits 2 scn bless --baseline gate
  err_has '--baseline goes with one --jvm'
  exits 2 scn run --baseline . --jvm "$OLD" --jvm "$FIXED"
  touch file
  exits 2 scn bless --jvm "$OLD" --baseline file
  err_has 'cannot make the folder'
}

test_a_tag_that_only_the_library_has() {
  local library=$JDKS/23.0.2/lib/jvm/lib/server/libjvm.so
  LC_ALL=C sed 's/mtStringDedup\x00/mtVendorsPool\x00/g; s/String Deduplication\x00/Vendor.s Secret Pool\x00/g' \
    "$library" >libjvm.so
  printf '%s\n' 'malloc a 4K tag=mtVendorsPool' 'expect mtVendorsPool.malloc.size == 4K' report >a.scn
  exits 2 scn run a.scn
  err_has "unknown tag 'mtVendorsPool'"
  exits 0 scn bless --jvm ./libjvm.so --baseline gate a.scn
  holds grep -rq 'Secret Pool (reserved=4KB' gate
  exits 0 scn run --jvm ./libjvm.so --baseline gate a.scn
  out_has '1 passed'
  sed -i '1i tag mtVendorsPool' a.scn
  exits 77 scn run a.scn
  exits 1 scn run --jvm "$library" --baseline gate a.scn
}

run_tests
