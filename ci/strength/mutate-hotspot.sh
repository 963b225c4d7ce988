# shellcheck shell=bash disable=SC2154 # ci/mutate and hotspot.sh set the variables
# ci/mutate --jvm: changes one conditional jump at a time in a copy of a libjvm.so.

BREAKPOINT=cc
declare -A green_alone

# The copy stands in a tree of links to the rest of its JDK, where it finds the libraries it needs.
copy_library() {
  local address offset
  copy=$work/jdk${library#"$home"}
  if [[ -d $home ]]; then
    cp -rs "$home" jdk
    rm "$copy"
  fi
  cp --no-preserve=mode "$library" "$copy"
  read -r address offset < <(objdump -h "$library" | awk '$2 == ".text" { print $4, $6 }')
  text_shift=$((16#$address - 16#$offset))
}

# plant ADDRESS BYTE, and restore ADDRESS. Both are in hex.
plant() {
  printf '%b' "\\x$2" | dd of="$copy" bs=1 seek=$((16#$1 - text_shift)) conv=notrunc status=none
}
restore() {
  local offset=$((16#$1 - text_shift))
  dd if="$library" of="$copy" bs=1 count=1 skip=$offset seek=$offset conv=notrunc status=none
}

# A loop ends at a limit of processor time, which a busy machine does not bring any closer.
run_on_copy() (
  ulimit -c 0 -t "$cpu_seconds"
  exec "$SCN" run -v -j 1 --jvm "$copy" "${baseline[@]}" "$@" </dev/null
)

# is_red SCENARIO...: sets `failed` to those that fail, or to all if the library cannot be started.
is_red() {
  local status=0
  run_on_copy "$@" &>output || status=$?
  failed=()
  ((status != 0 && status != 77)) || return 1
  mapfile -t failed < <(scenarios_that FAIL output)
  ((${#failed[@]})) || failed=("$@")
}

# Runs `reaching` in growing batches until one is red, and moves what failed to the front, since it
# will probably notice the next fault too.
find_red() {
  local start size
  for ((start = 0, size = 1; start < ${#reaching[@]}; start += size, size *= 6)); do
    is_red "${reaching[@]:start:size}" || continue
    mapfile -t reaching < <(printf '%s\n' "${failed[@]}" "${reaching[@]}" | awk '!seen[$0]++')
    return 0
  done
  return 1
}

# at_breakpoints COMMAND ADDRESS...: a scenario then fails if it comes to one of the addresses.
at_breakpoints() {
  local address status=0
  for address in "${@:2}"; do plant "$address" "$BREAKPOINT"; done
  "$1" || status=$?
  for address in "${@:2}"; do restore "$address"; done
  return "$status"
}

find_reaching() {
  is_red "${suite[@]}" || true
  reaching=("${failed[@]}")
}

# A scenario that fails whenever it runs alone would seem to catch every fault.
require_green_alone() {
  [[ -v green_alone[$1] ]] || require_green run_on_copy "$1"
  green_alone[$1]=yes
}

# try_fault ADDRESS BYTE: succeeds if a scenario fails, and fails again when it runs alone.
try_fault() {
  local caught=false
  plant "$1" "$2"
  if find_red && is_red "${reaching[0]}"; then caught=true; fi
  restore "$1"
  $caught && require_green_alone "${reaching[0]}"
}

# try_function NAME: prints the verdict, and then the fields, of each chosen fault in that function.
try_function() {
  local jumps offset jump address byte kind change verdict
  local -A reached=()
  NAME=$1 awk -F '\t' '$2 == ENVIRON["NAME"]' chosen | sort -s -t $'\t' -k 3,3n >in-function
  mapfile -t jumps < <(cut -f 4 in-function | uniq)
  at_breakpoints find_reaching "${jumps[@]}"
  while IFS=$'\t' read -r -u 4 _ _ offset jump address byte kind change; do
    [[ -v reached[$jump] ]] || { at_breakpoints find_red "$jump" && reached[$jump]=yes; } ||
      reached[$jump]=no
    if [[ ${reached[$jump]} == no ]]; then
      verdict="not reached"
    elif try_fault "$address" "$byte"; then
      verdict=caught
    else
      verdict="not noticed"
    fi
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' "$verdict" "$1" "$offset" "$jump" "$kind" "$change"
  done 4<in-function
}

# Checks that the copy passes, sets `suite` to the scenarios that run on it, and sets the limit.
take_control_run() {
  local TIMEFORMAT='%0U %0S' user system
  cpu_seconds=unlimited
  { time require_green run_on_copy "${scenarios[@]}" 2>&3; } 3>&2 2>cpu-time
  read -r user system <cpu-time
  cpu_seconds=$((user + system + 2))
  mapfile -t suite < <(scenarios_that 'pass|xfail|skip' green)
}

mutate_hotspot() {
  local name
  prepare_hotspot
  awk -v seed="$seed" -f "$STRENGTH/hex.awk" -f "$STRENGTH/random.awk" \
    -f "$STRENGTH/jump-faults.awk" instructions | sort -n >faults
  [[ -s faults ]] || die "these functions have no conditional jump"
  head -n "${count:-400}" faults >chosen
  copy_library
  take_control_run
  : >verdicts
  while read -r -u 3 name; do
    [[ ! -t 2 ]] || printf '%d of %d\r' "$(wc -l <verdicts)" "$(wc -l <chosen)" >&2
    try_function "$name" >>verdicts
  done 3< <(cut -f 2 chosen | sort -u)
  # If the scenarios changed meanwhile, or the machine did, failures were not the faults' doing.
  require_green run_on_copy "${scenarios[@]}"
  : >unused
  ! grep -q '^not reached' verdicts || list_unused
  cut -f 4 verdicts | source_lines places >lines 2>/dev/null || : # with no DWARF
  awk -v seed="$seed" -v possible="$(wc -l <faults)" -v floor="$least" \
    -f "$STRENGTH/jump-rates.awk" unused lines verdicts
}
