#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 21.0.2 21.0.4 21.0.10

peak_scenario() {
  printf '%s\n' 'profiles jdk21' 'reserve r 1M tag=mtTest' 'commit r 20K' 'uncommit r 8K' \
    'report summary' 'release r' 'report summary' >peak.scn
}

# JDK-8320061 adds the peak of committed memory, and keeps an emptied category for its peak.
test_the_peak_change_between_two_updates_shows() {
  peak_scenario
  exits 1 scn compare --from "$JDKS/21.0.2" --to "$JDKS/21.0.4" peak.scn
  out_has '", peak=N" added'
  out_has '+ (mmap: reserved=1024KB, committed=12KB, peak=20KB)'
  out_has 'line added: "(mmap: reserved=N, committed=N, peak=N)"'
  out_lacks 'value changed'
}

test_a_jdk_agrees_with_the_goldens_of_its_profile() {
  peak_scenario
  exits 0 scn bless peak.scn
  exits 0 scn compare --from golden --to "$JDKS/21.0.10" peak.scn
  out_has 'Nothing differs in 1 transcript.'
}

run_tests
