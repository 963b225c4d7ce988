#!/usr/bin/env bash
# What must hold of the scenarios that we ship.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# Bless would remove a golden that repeats the one before it.
test_blessing_changes_nothing() {
  cp -r "$SOURCE/scenarios" suite
  cp -r "$SOURCE/tests/scenarios" own
  exits 0 scn bless suite own
  holds grep -qx '0 written, [0-9]* unchanged, 0 refused' "$OUT"
}

# A scenario that ends its list with the newest release would stay behind when the next one comes.
test_a_scenario_that_names_the_newest_release_takes_in_later_ones() {
  local newest
  newest=$(scn run --profile= 2>&1 | grep -oP 'jdk\d+$')
  exits 1 grep -rE --include='*.scn' "^ *(profiles|skip|xfail)[^\"#]*$newest( |\$)" "$SOURCE/scenarios"
}

test_the_suite_is_about_hotspot() {
  exits 1 grep -rlE --include='*.scn' '^ *(embed|validate|record-limit)\b|reread=' "$SOURCE/scenarios"
}

test_the_readme_names_each_folder() {
  find "$SOURCE/scenarios" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort >there
  grep -oP '^\| \x60\K[a-z0-9-]+' "$SOURCE/scenarios/README.md" | sort >named
  same_file there named
}

run_tests
