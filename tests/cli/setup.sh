#!/usr/bin/env bash
# The set-up that the scripts of ci/ share, against stand-ins for apt, sudo and micromamba.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# stand_in NAME CODE: a program that logs its arguments in ./calls, then runs the code.
stand_in() {
  mkdir -p bin
  printf '#!%s\necho "%s $*" >>calls\n%s\n' "$BASH" "$1" "${2:-}" >"bin/$1"
  chmod +x "bin/$1"
}

# isolated COMMAND...: runs it with only the stand-ins and a few basic programs on PATH.
isolated() {
  local program
  mkdir -p bin
  touch calls
  for program in bash chmod dirname env flock mkdir mv nproc rm sed \
    cp find ln mktemp readlink realpath sort tail; do
    ln -sf "$(command -v "$program")" bin/
  done
  HOSTTYPE=${PROCESSOR:-x86_64} PATH=$PWD/bin SCN_JDKS=$PWD/jdks "$@"
}

in_ci_script() { isolated "$BASH" -c "source \"\$SOURCE/ci/lib.sh\"; $1"; }
called() { grep -q -- "$1" calls || fail "no call matches '$1' in: $(cat calls)"; }
not_called() { ! grep -q -- "$1" calls || fail "a call matches '$1' in: $(cat calls)"; }

# debian UID MISSING_PACKAGE
debian() {
  stand_in id "echo $1"
  stand_in dpkg-query "[[ \$4 == $2 ]] && echo 'config-files ' || echo 'installed '"
  stand_in apt-get
}

test_nothing_is_installed_when_nothing_is_missing() {
  debian 0 none
  exits 0 in_ci_script 'install_packages build test checks'
  called 'dpkg-query .* shellcheck'
  not_called apt-get
}

test_only_what_is_missing_is_installed() {
  debian 0 libelf-dev
  stand_in sudo
  exits 0 in_ci_script 'install_packages build'
  called '^apt-get .* install libelf-dev$'
  not_called 'sudo\|jdk\|cmocka'
}

test_others_than_root_go_through_sudo() {
  debian 1000 cmake
  stand_in sudo
  exits 0 in_ci_script 'install_packages build'
  called '^sudo .*apt-get .* install cmake$'
}

test_without_sudo_the_command_is_named() {
  debian 1000 cmake
  exits 0 in_ci_script 'install_packages build'
  err_has 'as root, run: apt-get install cmake'
  not_called apt-get
}

test_a_failed_installation_stops_the_script() {
  debian 0 cmake
  stand_in apt-get 'exit 100'
  exits 2 in_ci_script 'install_packages build'
  err_has 'could not install cmake'
}

test_other_systems_are_told_what_they_need() {
  exits 0 in_ci_script 'install_packages build'
  err_has 'this is not Debian'
  err_has 'libglib2.0-dev'
}

test_a_missing_jdk_is_named_and_stops_ci() {
  mkdir -p jdks/{8.0.472,11.0.30,17.0.18,21.0.10,25.0.2,17.0.3,23.0.2,21.0.4}
  CI='' exits 0 in_ci_script 'find_jdks; declare -p SUITE_JDKS'
  err_has '21.0.2'
  out_has "$PWD/jdks/25.0.2"
  out_lacks 21.0.4
  CI=true exits 2 in_ci_script find_jdks
  err_has '21.0.2; run ci/fetch-jdks'
}

# micromamba_that_fails_on VERSION: it leaves part of a JDK behind, as a real one would.
micromamba_that_fails_on() {
  stand_in micromamba "mkdir -p \"\$4/bin\"; [[ \$* != *==$1 ]] || exit 1
    for tool in java jcmd; do echo '#!$BASH' >\"\$4/bin/\$tool\"; chmod +x \"\$4/bin/\$tool\"; done"
}

test_fetching_resumes_where_it_stopped() {
  micromamba_that_fails_on 17.0.18
  exits 2 isolated "$SOURCE/ci/fetch-jdks"
  holds test -d jdks/11.0.30 -a ! -e jdks/17.0.18
  rm calls
  micromamba_that_fails_on none
  exits 0 isolated "$SOURCE/ci/fetch-jdks"
  not_called '==11.0.30'
  called '--override-channels --channel conda-forge .*openjdk==17.0.18'
  holds test "$(find jdks -mindepth 1 -maxdepth 1 | wc -l)" = 9
}

test_micromamba_is_needed_only_to_fetch() {
  mkdir -p jdks/25.0.2
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 25.0.2
  exits 2 isolated "$SOURCE/ci/fetch-jdks"
  err_has 'micromamba is needed'
  exits 2 isolated "$SOURCE/ci/fetch-jdks" ../elsewhere
  err_has 'is not a version'
}

# debians_archive VERSION [ARCHITECTURE]: it has that build of JDK 28, with programs that do nothing.
debians_archive() {
  debian 0 none
  stand_in apt-get "case \$* in
    indextargets*) echo file:/mirror/ ;;
    *update) list=\${2#*=}; echo \"\$(<\"\$list\")\" >'$PWD/sources' ;;
    *download*) for word; do [[ \$word == *[/=]* ]] || : >\"./\${word}_1.deb\"; done ;;
  esac"
  stand_in apt-cache "echo 'Version: $1'"
  stand_in patchelf
  stand_in dpkg-deb "home=\$3/usr/lib/jvm/java-28-openjdk-${2:-amd64}
    mkdir -p \"\$home/bin\" \"\$3/usr/lib/${PROCESSOR:-x86_64}-linux-gnu\"
    echo 'JAVA_RUNTIME_VERSION=\"$1-Debian\"' >\"\$home/release\"
    for tool in java javac jcmd; do echo '#!$BASH' >\"\$home/bin/\$tool\"; chmod +x \"\$home/bin/\$tool\"; done"
}

test_mainline_comes_from_the_systems_mirror_with_signatures_checked() {
  debians_archive 28-ea+1
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 28
  holds test "$(tail -n 1 "$OUT")" = "$PWD/jdks/28" -a -d jdks/28/runtime
  holds grep -q 'signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] file:/mirror/ sid main' sources
  called "patchelf --set-interpreter $PWD/jdks/debian/28-ea+1/runtime/ld-linux-x86-64.so.2 .*/bin/javac"
  not_called 'apt-get.* install\|^apt-get update'
}

test_an_aarch64_machine_gets_its_own_jdk() {
  local PROCESSOR=aarch64
  debians_archive 28-ea+1 arm64
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 28
  holds grep -q 'arch=arm64 ' sources
  called "patchelf --set-interpreter .*/runtime/ld-linux-aarch64.so.1 .*/bin/java"
  PROCESSOR=riscv64 exits 2 isolated "$SOURCE/ci/fetch-jdks" --refresh 28
  err_has 'not for riscv64'
}

test_only_a_refresh_moves_on_to_a_new_build() {
  debians_archive 28-ea+1
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 28
  exits 0 isolated "$SOURCE/ci/fetch-jdks" --refresh 28
  err_has "is Debian's current build"
  debians_archive 28-ea+2
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 28
  holds test "$(readlink jdks/28)" = debian/28-ea+1
  exits 0 isolated "$SOURCE/ci/fetch-jdks" --refresh 28
  holds test "$(readlink jdks/28) $(readlink jdks/28.previous)" = 'debian/28-ea+2 debian/28-ea+1'
}

test_a_failed_refresh_keeps_the_old_build() {
  debians_archive 28-ea+1
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 28
  debians_archive 28-ea+2
  stand_in dpkg-deb 'exit 1'
  exits 2 isolated "$SOURCE/ci/fetch-jdks" --refresh 28
  holds test "$(readlink jdks/28)" = debian/28-ea+1
  stand_in apt-cache 'exit 100'
  exits 2 isolated "$SOURCE/ci/fetch-jdks" 99
  err_has 'has no openjdk-99-jdk-headless'
}

# mainline_with BUILD [ARGUMENT...]: runs ci/mainline on that build of JDK 28, which fails the suite.
mainline_with() {
  mkdir -p jdks/28
  echo "JAVA_RUNTIME_VERSION=\"$1-1-Debian\"" >jdks/28/release
  stand_in scn 'echo "FAIL  a.scn"; exit 1'
  SCN=$PWD/bin/scn isolated "$SOURCE/ci/mainline" "${@:2}"
}

test_the_described_build_is_a_gate() {
  exits 1 mainline_with "$(in_ci_script 'described_build 28')" 28
  out_has 'FAIL  a.scn'
  out_lacks '###'
  CI='' exits 0 in_ci_script 'find_jdks; declare -p SUITE_JDKS'
  out_has "$PWD/jdks/28"
}

test_another_build_or_none_is_a_notice() {
  CI=true exits 0 mainline_with 28-ea+999
  out_has '### JDK 26 WAS NOT TESTED'
  out_has '### JDK 28 IS NO GATE: this is 28-ea+999'
  out_has 'FAIL  a.scn'
  CI=true exits 0 mainline_with 28-ea+999 --fetch 28
  out_has '### JDK 28 COULD NOT BE FETCHED'
  CI='' exits 0 in_ci_script 'find_jdks; declare -p SUITE_JDKS'
  out_lacks "$PWD/jdks/28"
}

test_a_new_build_on_which_nothing_runs_is_a_failure() {
  local code
  exits 0 mainline_with 28-ea+999 28
  for code in 'exit 2' 'echo "0 passed, 9 failed"; exit 1'; do
    stand_in scn "$code"
    SCN=$PWD/bin/scn exits 1 isolated "$SOURCE/ci/mainline" 28
    out_has '### JDK 28 FAILED: the suite could not run'
  done
}

regress() { SCN=$PWD/bin/scn isolated ci/regress "$@"; }

test_regress_ends_with_what_ran_on_what() {
  cp -r "$SOURCE/ci" .
  ln -s "$SOURCE/nmt" .
  echo "DEBIAN_JDK=${PWD@Q}/debian" >>ci/lib.sh
  stand_in scn '[[ $* == *--jvm* ]] || { echo "9 passed, 0 failed"; exit; }
    printf "%s\n" "FAIL  a.scn" "2 passed, 1 failed"; exit 1'
  exits 0 regress
  out_has 'The reference, as each release: 9 passed, 0 failed'
  out_has 'HotSpot was not tested'
  mkdir debian
  echo 'JAVA_RUNTIME_VERSION="17.0.18+8"' >debian/release
  exits 1 regress -v
  printf '%s\n' 'FAIL  a.scn' 'The reference, as each release: 9 passed, 0 failed' \
    "HotSpot 17.0.18, in $PWD/debian: 2 passed, 1 failed" >expected
  same_file expected "$OUT"
  called "scenarios -v --jvm $PWD/debian"
  rm calls
  exits 1 regress --jvm mine
  holds test "$(wc -l <calls)" = 1
}

# verdict_on LINE...: what ci/test makes of a real ctest's output, for tests that run these lines.
verdict_on() {
  local line
  for line; do
    echo "add_test([[$line]] sh -c [[$line]])"
    echo "set_tests_properties([[$line]] PROPERTIES SKIP_RETURN_CODE 77)"
  done >CTestTestfile.cmake
  (set -o pipefail && ctest --output-on-failure 2>&1 | awk -v jdks=25.0.2 -f "$SOURCE/ci/test-verdict.awk")
}

test_ci_test_ends_with_its_verdict() {
  exits 0 verdict_on 'exit 0' 'exit 77'
  out_lacks 'exit '
  holds test "$(tail -n 1 "$OUT")" = 'PASSED: 1 passed, 0 failed, 1 skipped. JDKs: 25.0.2'
  exits 8 verdict_on 'exit 0' 'exit 77' 'echo the-cause; exit 1'
  holds grep -qx the-cause "$OUT"
  holds test "$(tail -n 1 "$OUT")" = 'FAILED: 1 passed, 1 failed, 1 skipped. JDKs: 25.0.2'
  exits 77 verdict_on 'exit 77'
  out_has 'NOTHING RAN'
}

test_a_new_build_is_compared_with_the_one_before() {
  debians_archive 28-ea+998
  exits 0 isolated "$SOURCE/ci/fetch-jdks" 28
  debians_archive 28-ea+999
  stand_in scn
  SCN=$PWD/bin/scn exits 0 isolated "$SOURCE/ci/mainline" --fetch 28
  out_has 'Since the build before it, 28-ea+998'
  called "^scn compare --from $PWD/jdks/28.previous --to $PWD/jdks/28 "
}

# cross_with BUILD STATUS LAST_LINE: runs a copy of ci/cross on that JDK 28, which cannot be
# fetched anew. The suite ends so on its library, and all else passes.
cross_with() {
  local jdk=cache/scn/cross/s390x/jdks/28
  mkdir -p copy/build/cross/s390x "$jdk/bin"
  cp -r "$SOURCE/ci" copy
  ln -sf "$SOURCE"/{nmt,scenarios} copy
  debian 0 none
  stand_in apt-get 'case $* in indextargets*) echo file:/mirror/ ;; *--simulate*) echo "Inst libc6 (1)" ;; esac'
  stand_in apt-cache 'exit 100'
  stand_in cmake
  stand_in patchelf
  stand_in dpkg-deb "mkdir -p \"\$3/usr/bin\"; ln -sf '$PWD/bin/qemu' \"\$3/usr/bin/qemu-s390x-static\""
  stand_in qemu "case \$* in
    *scenarios/live*) for file; do [[ \$file != *.scn ]] || echo \"pass \$file\"; done ;;
    *--jvm*) cat '$PWD/last-line'; exit \"\$(<'$PWD/status')\" ;;
  esac"
  stand_in java "printf '%s\n' Details: '[0x1] cut' '(malloc=1)'"
  echo "$2" >status
  echo "$3" >last-line
  cp bin/java "$jdk/bin"
  echo "JAVA_RUNTIME_VERSION=\"$1-1-Debian\"" >"$jdk/release"
  [[ $1 != none ]] || rm -r "$jdk"
  PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache copy/ci/cross s390x 28
}

test_cross_passes_only_if_it_ran_and_passed() {
  local -x CI=''
  exits 0 cross_with 28-ea+999 0 '9 passed, 0 failed'
  exits 1 cross_with 28-ea+999 1 '8 passed, 1 failed'
  exits 1 cross_with none 0 '9 passed, 0 failed'
  out_has 'JDK 28 WAS NOT TESTED'
  not_called 'apt-get -qq'
  exits 2 "$SOURCE/ci/cross" riscv64
}

test_in_ci_cross_tolerates_a_moved_or_missing_build_but_not_that_nothing_ran() {
  local -x CI=true
  exits 0 cross_with none 0 ''
  out_has '### s390x: JDK 28 WAS NOT TESTED'
  exits 0 cross_with 28-ea+999 1 '8 passed, 1 failed'
  out_has '### s390x: JDK 28-ea+999 DIFFERS: library'
  exits 1 cross_with 28-ea+999 1 '0 passed, 9 failed'
  exits 1 cross_with 28-ea+999 2 ''
  exits 1 cross_with "$(in_ci_script 'described_build 28')" 1 '8 passed, 1 failed'
}

test_each_script_has_help() {
  local script
  for script in .ci/run ci/{regress,test,cross,fetch-jdks,jdk-table,mainline,lint,coverage,mutate}; do
    exits 0 isolated "$SOURCE/$script" --help
    out_has "Usage: $script"
  done
}

run_tests
