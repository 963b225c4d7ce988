# shellcheck shell=bash
# Sourced by the scripts beside it: packages, builds and the JDKs.
set -euo pipefail

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
JDKS=${SCN_JDKS:-${XDG_CACHE_HOME:-$HOME/.cache}/scn/jdks}
[[ $JDKS == /* ]] || export SCN_JDKS=$PWD/$JDKS JDKS=$PWD/$JDKS
# From conda-forge: the builds that the profiles describe, two builds between them that are tested
# against baselines of their own, and the two on either side of the fix for peaks.
PROFILE_JDKS=(8.0.472 11.0.30 17.0.18 21.0.10 25.0.2)
BASELINE_JDKS=(17.0.3 23.0.2)
PINNED_JDKS=("${PROFILE_JDKS[@]}" "${BASELINE_JDKS[@]}" 21.0.2 21.0.4)
# From Debian, whose archive keeps one build of each release and moves on.
MAINLINE_JDKS=(26 27 28)
# This machine's processor, by Debian's name.
case $HOSTTYPE in
  x86_64) MACHINE=amd64 ;;
  aarch64) MACHINE=arm64 ;;
  powerpc64le) MACHINE=ppc64el ;;
  *) MACHINE=$HOSTTYPE ;;
esac
DEBIAN_JDK=/usr/lib/jvm/java-17-openjdk-$MACHINE

JOBS=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$JOBS}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$JOBS}

note() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }
has() { command -v "$1" >/dev/null; }

die() {
  note "$@"
  exit 2
}

# Prints the comment at the top of the script and exits, if the first argument asks for it.
offer_help() {
  [[ ${1:-} == --help || ${1:-} == -h ]] || return 0
  sed -n '1d; /^# shellcheck/q; /^#/!q; s/^# \?//p' "$0"
  exit 0
}

# For a script that takes no arguments.
refuse_arguments() {
  offer_help "$@"
  (($# == 0)) || die "unexpected argument '$1'; see --help"
}

# packages_in GROUP...: their names in packages.txt.
packages_in() {
  local group
  for group; do
    sed -n "/^\[$group\]/,/^\[/ s/^\([a-z0-9][^ #]*\).*/\1/p" "$SOURCE/ci/packages.txt"
  done
}

# install_packages GROUP...: installs what is missing. Where it cannot, it names the packages and
# goes on, since their contents may have come another way.
install_packages() {
  local package wanted missing=() as_root=()
  mapfile -t wanted < <(packages_in "$@")
  if ! has dpkg-query || ! has apt-get; then
    note "this is not Debian, so nothing is installed; you need the equivalents of: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if [[ $(id -u) != 0 ]]; then
    if ! has sudo; then
      note "there is no sudo; as root, run: apt-get install ${missing[*]}"
      return
    fi
    as_root=(sudo)
  fi
  note "installing ${missing[*]}"
  # One unreachable source fails the update, though the packages may be in another.
  "${as_root[@]}" apt-get -qq update >&2 || note "apt-get update failed; using the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -y --no-install-recommends install "${missing[@]}" >&2 ||
    die "could not install ${missing[*]}"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  printf '%s\n' "$output" >&2
  die "failed: $*"
}

# configure PRESET [CMAKE_ARGUMENT...]. A build folder that exists keeps its generator.
configure() {
  ! has ninja || export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  quietly cmake -S "$SOURCE" --preset "$@"
}

# Builds build/scn and nothing else.
build_scn() {
  local with_tests=OFF
  install_packages build
  ! pkg-config --exists cmocka || with_tests=ON
  note "building build/scn"
  configure default "-DNMT_BUILD_TESTS=$with_tests"
  quietly cmake --build "$SOURCE/build" --target scn
}

# jdk_build HOME: the build as scn names it, such as 27.0.1 or 28-ea+18. It fails if there is none.
jdk_build() {
  [[ -f $1/release && $(<"$1/release") =~ JAVA_RUNTIME_VERSION=\"([0-9.]+(-ea\+[0-9]+)?) ]] &&
    echo "${BASH_REMATCH[1]}"
}

# described_build RELEASE: the build that its profile describes.
described_build() {
  [[ $(<"$SOURCE/nmt/src/profile_history.c") =~ RELEASE\($1,\ \"([^\"]+) ]] &&
    echo "${BASH_REMATCH[1]}"
}

# has_described_build RELEASE: whether that is the one in the cache.
has_described_build() {
  local build
  build=$(jdk_build "$JDKS/$1") && [[ $build == "$(described_build "$1")" ]]
}

# Sets SUITE_JDKS to the JDKs here that run the whole suite. With CI set, no pinned one may be
# missing. A mainline release is among them only with its profile's build: see ci/mainline.
find_jdks() {
  local version jdk missing=() moved_on=()
  SUITE_JDKS=()
  for jdk in "$DEBIAN_JDK" "${PINNED_JDKS[@]/#/"$JDKS/"}"; do
    [[ -d $jdk ]] || missing+=("${jdk##*/}")
  done
  [[ ! -d $DEBIAN_JDK ]] || SUITE_JDKS+=("$DEBIAN_JDK")
  for version in "${PROFILE_JDKS[@]}"; do
    [[ ! -d $JDKS/$version ]] || SUITE_JDKS+=("$JDKS/$version")
  done
  for version in "${MAINLINE_JDKS[@]}"; do
    if has_described_build "$version"; then
      SUITE_JDKS+=("$JDKS/$version")
    else
      moved_on+=("$version")
    fi
  done
  ((${#moved_on[@]} == 0)) ||
    note "not testing JDK ${moved_on[*]}, for lack of the profile's build; see ci/mainline"
  ((${#missing[@]})) || return 0
  [[ -z ${CI:-} ]] || die "CI requires these JDKs: ${missing[*]}; run ci/fetch-jdks"
  note "not testing these JDKs: ${missing[*]}; ci/fetch-jdks installs the numbered ones"
}
