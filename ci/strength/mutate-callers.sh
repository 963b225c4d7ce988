# shellcheck shell=bash disable=SC2154 # ci/mutate, hotspot.sh and mutate-hotspot.sh set the variables
# ci/mutate --jvm --callers: silences one call to the tracker of regions at a time, in a copy of a JDK.

CALLERS_GOAL=90
PLAIN_OPTIONS=(-Xint -Xms8m -Xmx256m -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=30
  -XX:-ShrinkHeapInSteps -XX:ZUncommitDelay=1 -XX:+UnlockDiagnosticVMOptions -XX:-CreateCoredumpOnCrash)
declare -A SILENCE=([call]='0f 1f 44 00 00' [jmp]=c3) # a no-op, and a return

# A launcher finds its JDK from where it and its libjli.so really lie, so those are copied too.
copy_jdk() {
  local file
  copy_library
  copy_home=${copy%/lib/server/libjvm.so}
  [[ -x $copy_home/bin/javac ]] || die "--callers needs a whole JDK, and $jdk has no javac"
  for file in "$copy_home"/{bin/*,lib/libjli.so}; do
    cp --remove-destination "$(realpath "$file")" "$file"
  done
}

# Lists in ./calls those whose caller's name contains an operand, or else all.
list_calls() {
  objdump --disassemble --demangle --no-show-raw-insn "$library" | grep -E '>:$|Tracker::' |
    awk -f "$STRENGTH/caller-sites.awk" |
    grep -F "$(printf '%s\n' "${operands[@]}")" >calls || die "$library has no such call"
}

# A plain JVM is named by three options: its level, its collector and its use of the CDS archive.
list_plain_jvms() {
  printf '%s\n' -XX:NativeMemoryTracking={summary,detail}\ -XX:+Use{Serial,Parallel,G1,Shenandoah,Z}GC\ -Xshare:{auto,off}
}

# plain_command JVM [OPTION...]: sets `command`.
plain_command() {
  local options pause=500
  read -ra options <<<"$1"
  [[ $1 != *UseZGC* ]] || pause=3000
  command=("$copy_home/bin/java" "${PLAIN_OPTIONS[@]}" "${options[@]}" "${@:2}" -cp . Plain "$pause")
}

# Lists in ./made each call that a plain JVM makes, and that JVM. gdb stops once at each.
find_made() {
  local entry address jvm
  entry=$(nm --dynamic "$library" | awk '$3 ~ /^JNI_CreateJavaVM/ { print $1 }')
  {
    printf '%s\n' 'handle all nostop noprint pass' 'set breakpoint pending on' 'tbreak JNI_CreateJavaVM' run
    while read -r address _; do
      printf '%s\n' "tbreak *((char *)JNI_CreateJavaVM + $((16#$address - 16#$entry)))" \
        commands "echo made $address\\n" continue end
    done <calls
    echo continue
  } >gdb-commands
  while read -r -u 3 jvm; do
    plain_command "$jvm"
    gdb -nx -batch -readnever -x gdb-commands --args "${command[@]}" </dev/null &>output || true
    grep -q 'exited normally' output || die "a plain JVM does not run: $jvm: $(tail -n 5 output)"
    sed -n "s/^made \(.*\)/\1\t$jvm/p" output
  done 3< <(list_plain_jvms) >made
}

# Prints the figures for regions in a plain JVM's last summary, one a line. Resident pages vary.
plain_figures() {
  plain_command "$1" -XX:+PrintNMTStatistics
  { timeout 60 "${command[@]}" 2>&1 </dev/null || true; } | awk -F '[(),]' '
    /^Virtual memory map/ { is_past = 1 }
    is_past { next }
    /^-/ { category = $1 }
    /\((stack: |threads? #)/ { print category, $2 }
    /\(mmap: / { for (i = 2; i < NF; i++) if ($i ~ /=/) print category, $i }' | sort
}

# Keeps the figures that are the same in three runs of that JVM as it was built.
learn_figures() {
  local file=figures${1// /}
  [[ ! -e $file ]] || return 0
  plain_figures "$1" | comm -12 - <(plain_figures "$1") | comm -12 - <(plain_figures "$1") >"$file"
  [[ -s $file ]] || die "a plain JVM prints no figures: $1"
}

shows_other_figures() { [[ -n $(plain_figures "$1" | comm -13 - "figures${1// /}") ]]; }

changes_a_figure() {
  local jvm
  for jvm; do
    ! shows_other_figures "$jvm" || ! shows_other_figures "$jvm" || return 0
  done
  return 1
}

# A JVM that crashes inside the tracker often hangs, so the time limit is short.
fails_on_copy() {
  local status=0
  "$SCN" run --timeout 8 --jvm "$copy_home" "${baseline[@]}" "$@" </dev/null &>output || status=$?
  ((status == 1))
}

# find_noticing JVM...: moves a scenario that fails twice to the front of `live`, and sets `noticing`.
# Scenarios with an option that all these JVMs have are the most likely to, so they run first.
find_noticing() {
  local shared likely
  shared=$(printf '%s\n' "$@" | tr ' ' '\n' | sort | uniq -c |
    awk -v jvms=$# '$1 == jvms && !/Tracking/ { print $2 }')
  mapfile -t likely < <({ [[ -z $shared ]] || grep -lF -e "$shared" "${live[@]}" || true
    printf '%s\n' "${live[@]}"; } | awk '!seen[$0]++')
  for noticing in "${likely[@]}"; do
    if ! fails_on_copy "$noticing" || ! fails_on_copy "$noticing"; then continue; fi
    mapfile -t live < <(printf '%s\n' "$noticing" "${live[@]}" | awk '!seen[$0]++')
    return 0
  done
  ((${#others[@]})) && fails_on_copy "${others[@]}" || return 1
  noticing=$(scenarios_that FAIL output | sed -n 1p)
}

# try_call ADDRESS PREFIX_BYTES KIND: prints the verdict.
try_call() {
  local jvms jvm byte offset=$2 address planted=() verdict
  # The level matters only to a call that is made at just one.
  mapfile -t jvms < <(awk -F '[\t ]' -v call="$1" '$1 "" == call && !seen[$3 $4]++ { print $2, $3, $4 }' made)
  if ((${#jvms[@]} == 0)); then
    echo "not made by a plain JVM"
    return
  fi
  for jvm in "${jvms[@]}"; do learn_figures "$jvm"; done
  for byte in ${SILENCE[$3]}; do
    printf -v address %x $((16#$1 + offset++))
    plant "$address" "$byte"
    planted+=("$address")
  done
  if ! changes_a_figure "${jvms[@]}"; then
    verdict="changes no figure"
  elif find_noticing "${jvms[@]}"; then
    verdict="noticed by ${noticing##*/}"
  else
    verdict=MISSED
  fi
  for address in "${planted[@]}"; do restore "$address"; done
  echo "$verdict"
}

mutate_callers() {
  local address prefix kind caller callee noticed missed suite
  prepare_library
  copy_jdk
  list_calls
  quietly "$copy_home/bin/javac" -d . "$STRENGTH/Plain.java"
  require_green "$SCN" run -v --jvm "$copy_home" "${baseline[@]}" "${scenarios[@]}"
  mapfile -t suite < <(scenarios_that 'pass|xfail' green)
  # The fewer JVMs a scenario starts, the sooner it runs.
  mapfile -t live < <(grep -HciE '^\s*java(\s|$)' "${suite[@]}" |
    sed -En 's/(.*):([1-9][0-9]*)$/\2 \1/p' | sort -n | cut -d ' ' -f 2-)
  mapfile -t others < <(grep -LiE '^\s*java(\s|$)' "${suite[@]}")
  ((${#live[@]})) || die "--callers needs live scenarios that pass, and none did"
  find_made
  while IFS=$'\t' read -r -u 4 address prefix kind caller callee; do
    printf '%s at 0x%s, to %s: ' "$caller" "$address" "${callee##*::}"
    try_call "$address" "$prefix" "$kind"
  done 4<calls | tee verdicts
  cmp -s "$library" "$copy" || die "a silenced call was not restored, so the verdicts are void"
  noticed=$(grep -c ': noticed by' verdicts) missed=$(grep -c ': MISSED' verdicts) || true
  ((noticed + missed > 0)) || die "no plain JVM makes one of these calls so that it changes a figure"
  echo "Of $(wc -l <calls) calls, plain JVMs make $((noticed + missed)) that change a figure." \
    "The scenarios notice $noticed. The goal is $CALLERS_GOAL%."
  ((noticed * 100 >= (noticed + missed) * CALLERS_GOAL))
}
