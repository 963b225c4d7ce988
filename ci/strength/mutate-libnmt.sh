# shellcheck shell=bash disable=SC2154 # ci/mutate and hotspot.sh set the variables
# ci/mutate without --jvm: changes one line at a time in a copy of nmt/, and runs libnmt's tests.

# A build and the tests to run in it, cheapest first. A fault goes on until one of them catches it.
STAGES=(plain/scenarios plain/tests asan/scenarios asan/tests tsan/threads)
declare -A cpu_seconds

# Each build has its own sources, so that a fault dirties only those that it gets to.
configure_copy() {
  local options=(--preset "$1" -DNMT_WERROR=OFF)
  [[ $1 != plain ]] || options=(-DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-w)
  cp -r source "$1"
  quietly cmake -S "$1" -B "$1/build" -G Ninja "${options[@]}"
}

build_stage() {
  local -A targets=([scenarios]=scn [tests]=tests/nmt/all [threads]=tests/nmt/all)
  ninja -C "${1%/*}/build" "${targets[${1#*/}]}"
}

# A mutant may loop, wait for ever, or ask for all the memory there is. Two large scenarios at once
# would pass the cap on memory, and the sanitizers cannot start under it.
run_stage() (
  local build=${1%/*}/build limit=${cpu_seconds[$1]:-600}
  local ctest=(ctest --test-dir "$build/tests/nmt" -j 1 --stop-on-failure --no-tests=error
    --timeout $((10 * limit)))
  ulimit -c 0 -t "$limit"
  [[ $1 != plain/* ]] || ulimit -d $((4 * 1024 * 1024))
  case ${1#*/} in
    scenarios) timeout -k 1 $((10 * limit)) "$build/scn" run -j 1 "${scenarios[@]}" ;;
    tests) "${ctest[@]}" ;;
    threads) "${ctest[@]}" -L threads ;;
  esac </dev/null
)

# The first use of a stage checks that it passes with no fault, and sets its limit of processor time.
prepare_stage() {
  local TIMEFORMAT='%0U %0S' user system
  [[ ! -v cpu_seconds[$1] ]] || return 0
  note "preparing $1"
  [[ -d ${1%/*} ]] || configure_copy "${1%/*}"
  quietly build_stage "$1"
  { time quietly run_stage "$1" 2>&3; } 3>&2 2>cpu-time
  read -r user system <cpu-time
  cpu_seconds[$1]=$((3 + 2 * (user + system)))
}

# try_fault FILE LINE_NUMBER TEXT: sets `verdict` to the stage that fails with that line replaced, to
# "survived" or to "uncompiled".
try_fault() {
  local stage
  TEXT=$3 awk -v line="$2" '{ print NR == line ? ENVIRON["TEXT"] : $0 }' "source/$1" >mutant
  verdict=survived
  for stage in "${STAGES[@]}"; do
    prepare_stage "$stage"
    cp mutant "${stage%/*}/$1"
    if ! build_stage "$stage" >/dev/null; then
      verdict=uncompiled
    elif ! run_stage "$stage" &>/dev/null; then
      verdict=$stage
    fi
    cp "source/$1" "${stage%/*}/$1"
    [[ $verdict == survived ]] || break
  done
}

# Prints the files that `operands` name, relative to the project.
name_files() {
  local file
  for file in "${operands[@]}"; do
    [[ -f $file && $(realpath -- "$file") == "$(realpath "$SOURCE")"/nmt/*.[ch] ]] ||
      die "'$file' is not a C file of nmt/; see --help"
    realpath --relative-to="$SOURCE" -- "$file"
  done
}

print_rates() {
  sort verdicts | awk -v seed="$seed" -v possible="$(wc -l <faults)" -v floor="$least" \
    -v stages="${STAGES[*]}" '
    !tried[$1]++ { files[++file_count] = $1 }
    $2 != "survived" { caught[$1]++; all_caught++; by_stage[$2]++ }
    END {
      print ""
      for (i = 1; i <= file_count; i++)
        printf "%4d of %4d  %s\n", caught[files[i]], tried[files[i]], files[i]
      printf "\n%d of %d faults caught (%.1f%%); seed %d, %d possible\n",
             all_caught, NR, 100 * all_caught / NR, seed, possible
      stage_count = split(stages, names, " ")
      for (i = 1; i <= stage_count; i++) printf "%4d first by %s\n", by_stage[names[i]], names[i]
      if (100 * all_caught >= floor * NR) exit 0
      printf "This is below the floor of %s%%\n", floor
      exit 1
    }'
}

mutate_libnmt() {
  local named files file line kind text tried=0
  named=$(name_files)
  install_packages build test checks
  enter_scratch_folder
  export G_SLICE=always-malloc ASAN_OPTIONS=allocator_may_return_null=1
  mkdir source
  cp -r "$SOURCE"/{CMakeLists.txt,CMakePresets.json,nmt,harness,cmocka,scenarios,tests,docs} source
  ((${#scenarios[@]})) || scenarios=(source/scenarios source/tests/scenarios)
  mapfile -t files <<<"${named:-$(cd source && find nmt -name '*.[ch]' | sort)}"
  (cd source && awk -v seed="$seed" -f "$STRENGTH/random.awk" -f "$STRENGTH/source-faults.awk" \
    "${files[@]}") | sort -n >faults
  while ((tried < ${count:-300})) && IFS=$'\t' read -r -u 4 _ file line kind text; do
    [[ ! -t 2 ]] || printf '%d of %d\r' "$tried" "${count:-300}" >&2
    try_fault "$file" "$line" "$text"
    [[ $verdict != uncompiled ]] || continue
    tried=$((tried + 1))
    echo "$file $verdict" >>verdicts
    [[ $verdict != survived ]] || printf '%s:%d: survived: %s\n-%s\n+%s\n' "$file" "$line" "$kind" \
      "$(sed -n "${line}p" "source/$file")" "$text"
  done 4<faults
  ((tried)) || die "no fault compiled"
  print_rates
}
