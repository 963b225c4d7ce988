# shellcheck shell=bash disable=SC2034 # the scripts that source this use the variables
# What ci/coverage --jvm and ci/mutate --jvm share: their options, the library, and its instructions.

STRENGTH=$SOURCE/ci/strength
# In a JDK's home. Beside the library the JVM would find it, and read it for each frame of a report.
FETCHED_DWARF=libjvm.dwarf
jdk='' scenarios=() baseline=() operands=() least=''

# take_option OPTION VALUE: one of the options that both scripts have.
take_option() {
  if [[ $1 == --floor ]]; then
    [[ $2 =~ ^([0-9]{1,2}(\.[0-9]+)?|100)$ ]] || die "$1 needs a percentage, such as 85"
    least=$2
    return
  fi
  [[ -n ${2:-} ]] || die "$1 needs a path"
  [[ $1 != --jvm || -e $2 || ! -d $JDKS/$2 ]] || set -- "$1" "$JDKS/$2"
  [[ -e $2 ]] || die "$1: there is no $2"
  case $1 in
    --jvm) jdk=$(realpath -- "$2") ;;
    --scenarios) scenarios+=("$(realpath -- "$2")") ;;
    --baseline) baseline=(--baseline "$(realpath -- "$2")") ;;
  esac
}

# Makes a scratch folder the current one, until the script ends.
enter_scratch_folder() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  export LC_ALL=C
}

# Sets `library` to the libjvm.so that $jdk names, and `home` to the JDK's folder around it.
find_library() {
  home=$jdk
  [[ -d $jdk || $jdk != */bin/* ]] || home=${jdk%/bin/*}
  if [[ -d $home ]]; then
    library=$(find "$home" -type f -name libjvm.so | grep -m 1 /server/) ||
      die "there is no server/libjvm.so in $home; name the library itself"
  else
    library=$jdk home=${jdk%/lib/server/libjvm.so}
  fi
}

# Lists the instructions of the functions that `operands` name, or of NMT's, in ./instructions.
list_instructions() {
  local start end
  nm --defined-only --demangle --numeric-sort --print-size --radix=d "$symbols" |
    NAMES=$(printf '%s\n' "${operands[@]}") awk -v patterns="$STRENGTH/nmt-functions.txt" \
      -f "$STRENGTH/functions.awk" >functions || die "cannot list the functions of $library"
  [[ -s functions ]] || die "$library has none of NMT's functions in its symbol table"
  # objdump is slow to start, so functions that lie close together share a run.
  awk -F '\t' 'NR > 1 && $1 > end + 32768 { print start, end; start = 0 }
               { start = start ? start : $1; end = $1 + $2 }
               END { print start, end }' functions |
    while read -r start end; do
      objdump --disassemble --demangle --insn-width=15 --start-address="$start" \
        --stop-address="$end" "$library"
    done | awk -f "$STRENGTH/hex.awk" -f "$STRENGTH/instructions.awk" functions - >instructions
}

# Lists in ./unused those of ./functions that nothing in the library calls. Pointers that the linker
# packed (RELR) are not shown by objdump, so nothing can be said of such a library, or of a
# stripped one.
list_unused() {
  : >unused
  [[ $symbols == "$library" && $(objdump --section-headers "$library") != *.relr.dyn* ]] || return 0
  {
    objdump --disassemble --no-show-raw-insn "$library" | grep '>:\?$'
    objdump --dynamic-reloc --dynamic-syms "$library"
  } | awk -f "$STRENGTH/hex.awk" -f "$STRENGTH/unused.awk" functions - >unused
}

# Finds scn, source-lines and the library, and moves to a scratch folder.
prepare_library() {
  ((${#scenarios[@]})) || scenarios=("$SOURCE/scenarios")
  local named_scn=${SCN:-}
  install_packages strength
  [[ -n ${SCN:-} ]] || build_scn
  SCN=$(realpath -- "${SCN:-$SOURCE/build/scn}")
  SOURCE_LINES=${SCN%/*}/source-lines
  if [[ -z $named_scn || ! -x $SOURCE_LINES ]]; then
    install_packages test
    configure default -DNMT_BUILD_TESTS=ON
    quietly cmake --build "$SOURCE/build" --target source-lines
    SOURCE_LINES=$SOURCE/build/source-lines
  fi
  enter_scratch_folder
  find_library
}

# source_lines MODE [PATTERN]: see tests/strength/source_lines.c.
source_lines() {
  local file=$home/$FETCHED_DWARF
  [[ -f $file ]] || file=$library
  "$SOURCE_LINES" "$1" "$file" "${@:2}"
}

# The same as prepare_library, and lists the instructions. `symbols` is the library, or its debug file
# if it is stripped.
prepare_hotspot() {
  prepare_library
  symbols=$("$SOURCE_LINES" symbols "$library")
  list_instructions
}

# require_green COMMAND...: a run of the suite, which must pass. Its output stays in ./green.
require_green() {
  "$@" >green 2>&1 && return
  grep -Ev '^(pass|skip|xfail) ' green >&2
  die "the scenarios must pass on the library as it is; for a build that differs from its profile," \
    "give --baseline"
}

# Prints the path of each scenario whose line in scn's output starts with a word of this pattern.
scenarios_that() { sed -En "s/^($1) +(.*\.scn) \[.*/\2/p" "$2"; }
