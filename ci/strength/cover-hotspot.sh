# shellcheck shell=bash disable=SC2154 # ci/coverage and hotspot.sh set the variables
# ci/coverage --jvm: which of a libjvm.so's instructions and lines the scenarios run, from callgrind.

# Up to JDK 21, NMT's sources lie among the other services.
NMT_SOURCES='/share/nmt/|/share/services/(allocationSite|malloc|mem(Baseline|Reporter|Tracker)|nmt|threadStackTracker|virtualMemoryTracker)'

# Each process leaves a profile. --smc-check lets valgrind see the driver's patches to the library.
run_under_callgrind() {
  mkdir profiles
  valgrind --tool=callgrind --log-file="$work/profiles/log.%p" --trace-children=yes \
    --smc-check=all --dump-instr=yes --dump-line=no --compress-pos=no --compress-strings=no \
    --callgrind-out-file="$work/profiles/out.%p" \
    "$SCN" run -j "$JOBS" --timeout 600 --jvm "$library" "${baseline[@]}" "${scenarios[@]}" &>output
}

list_executed() {
  find profiles -name 'out.*' -exec cat {} + | OBJECT=ob=$library awk '
    /^ob=/ { inside = $0 == ENVIRON["OBJECT"] }
    inside && /^0x/ && !seen[$1]++ { print substr($1, 3) }' >executed
  [[ -s executed ]] || die "callgrind saw nothing of $library run:" "$(cat output profiles/log.*)"
}

# For a build from ci/fetch-jdks. Debian keeps only its current build's.
fetch_debug_file() (
  [[ $library == "$(realpath -m "$JDKS")"/debian/* && ! -e $home/$FETCHED_DWARF ]] || return 0
  # shellcheck source=ci/debian-jdk.sh
  source "$SOURCE/ci/debian-jdk.sh"
  local release id
  release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
  id=$(readelf --notes "$library" | sed -n 's/.*Build ID: //p')
  note "fetching the debug file of JDK $release, in a package of about 400 MB"
  read_package_lists "$release"
  unpack "$work/debug" "openjdk-$release-dbg"
  mv "$work/debug/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug" "$home/partial" 2>/dev/null ||
    die "Debian has moved on from this build; run ci/fetch-jdks --refresh $release"
  mv "$home/partial" "$home/$FETCHED_DWARF"
)

run_scenarios() {
  require_green "$SCN" run --jvm "$library" "${baseline[@]}" "${scenarios[@]}"
  run_under_callgrind ||
    note "these fail under valgrind alone, and count as far as they got:" \
      "$(echo && scenarios_that FAIL output)"
  list_executed
}

line_rates() {
  awk -F : '/^SF/ { path = $2 } /^LF/ { all += found = $2 }
            /^LH/ { run += $2; printf "%4d of %4d  %s\n", $2, found, path }
            END { printf "\n%d of %d lines run (%.1f%%)\n", run, all, 100 * run / all }' "$1"
}

cover_lines() {
  local sources=$NMT_SOURCES
  [[ -z $listing && ${#operands[@]} == 0 ]] || die "--listing and FUNCTION do not go with source lines"
  [[ -z $source_tree || -n $tracefile ]] || die "--source needs --lcov, which names its pages"
  [[ -z $patch ]] || sources+=$(sed -n 's/^+++ .*\(src\/hotspot\/[^\t\r]*\).*/|^\\Q\1\\E$/p' "$patch" | tr -d '\n')
  prepare_library
  fetch_debug_file
  run_scenarios
  source_lines lcov "$sources" <executed >lines.info
  [[ -s lines.info ]] || die "the DWARF of $library has none of NMT's sources"
  [[ -z $tracefile ]] || cp lines.info "$tracefile"
  if [[ -n $source_tree ]]; then
    install_packages checks
    (cd "$source_tree" && quietly genhtml "$tracefile" -o "$tracefile.html")
  fi
  if [[ -n $patch ]]; then
    awk -f "$STRENGTH/changed-lines.awk" lines.info "$patch"
  else
    line_rates lines.info
  fi | tee rates
  tail -n 1 rates | awk -v floor="${least:-0}" '100 * $1 < floor * $3 {
    print "This is below the floor of " floor "%"; exit 1 }'
}

cover_hotspot() {
  if [[ -n $tracefile$source_tree$patch ]]; then
    cover_lines
    return
  fi
  prepare_hotspot
  run_scenarios
  list_unused
  LISTING=$listing awk -v floor="${least:-85}" -f "$STRENGTH/instruction-rates.awk" \
    executed unused instructions
}
