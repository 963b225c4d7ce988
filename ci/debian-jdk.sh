# shellcheck shell=bash
# Sourced by ci/fetch-jdks and ci/cross: unpacks Debian's packages into the cache, and among them a
# JDK with the C runtime that it was built for. apt runs on a private configuration, and nothing is
# installed, so the system stays as it is.

DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
RUNTIME_PACKAGES=(libc6 libstdc++6 libgcc-s1 zlib1g)
# apt's lists and downloads: for each suite and architecture that was opened, and for the last one.
apt_folders='' apt_folder=''

# choose_architecture NAME: the one whose JDKs are fetched, by Debian's name.
choose_architecture() {
  ARCHITECTURE=$1
  case $1 in
    amd64) TRIPLET=x86_64-linux-gnu LOADER=ld-linux-x86-64.so.2 ;;
    arm64) TRIPLET=aarch64-linux-gnu LOADER=ld-linux-aarch64.so.1 ;;
    ppc64el) TRIPLET=powerpc64le-linux-gnu LOADER=ld64.so.2 ;;
    s390x) TRIPLET=s390x-linux-gnu LOADER=ld64.so.1 ;;
    *) die "scn drives JDKs for amd64, arm64, ppc64el and s390x, and not for $1" ;;
  esac
}

private_apt() {
  "$1" -o "Dir::Etc::sourcelist=$apt_folder/sources.list" -o Dir::Etc::sourceparts=/dev/null \
    -o Dir::Etc::preferences=/dev/null -o "Dir::Etc::preferencesparts=$apt_folder/empty" \
    -o "Dir::State::lists=$apt_folder/lists" -o Dir::State::status=/dev/null \
    -o "Dir::Cache=$apt_folder/cache" -o Acquire::Languages=none -c "$apt_folder/apt.conf" "${@:2}"
}

# The system's own mirror of Debian's main archive, and not of its security updates.
debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Component: main' | sed -n 1p
}

# open_archive SUITE ARCHITECTURE
open_archive() {
  local mirror
  if [[ -z $apt_folders ]]; then
    has apt-get || die "this fetches from Debian's archive, and this system has no apt-get"
    install_packages fetch
    has patchelf || die "patchelf is needed to fetch Debian's JDKs; install it and run this again"
    apt_folders=$(mktemp -d)
    trap 'rm -rf "$apt_folders"' EXIT
  fi
  apt_folder=$apt_folders/$1-$2
  [[ ! -d $apt_folder ]] || return 0
  mirror=$(debian_mirror)
  [[ -n $mirror ]] ||
    die "apt knows no mirror of Debian's main archive; run apt-get update, and then this again"
  mkdir -p "$apt_folder"/{lists/partial,cache/archives/partial,empty}
  echo "deb [arch=$2 target=Packages signed-by=$DEBIAN_KEYRING] $mirror $1 main" \
    >"$apt_folder/sources.list"
  {
    # The system's hooks would act on the system's own caches.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success
    printf '#clear APT::Architectures;\nAPT::Architecture "%s";\nAPT::Architectures { "%s"; };\n' "$2" "$2"
  } >"$apt_folder/apt.conf"
  quietly private_apt apt-get --error-on=any update
}

# unpack FOLDER PACKAGE...
unpack() {
  local package
  (cd "$apt_folder" && quietly private_apt apt-get download "${@:2}") || exit
  for package in "${@:2}"; do
    quietly dpkg-deb --extract "$apt_folder/${package}_"*.deb "$1"
  done
  # Debian 12's packages have some libraries in /lib, and later ones have all in /usr/lib.
  [[ -d $1/lib && ! -L $1/lib ]] || return 0
  cp -al "$1/lib" "$1/usr" && rm -r "${1:?}/lib" && ln -s usr/lib "$1/lib"
}

# The packages keep their settings in /etc, behind links.
copy_linked_files() {
  local home=$1 root=$2 link target
  while IFS= read -r -d '' link; do
    target=$root$(readlink "$link")
    [[ ! -f $target ]] || cp --remove-destination "$target" "$link"
  done < <(find "$home" -type l -lname '/*' -print0)
}

# emulate PROGRAM: puts a script in its place that runs it under $EMULATOR, so that the kernel needs
# no binfmt handler. The shell is a static one, which leaves LD_PRELOAD to the program.
emulate() {
  mv "$1" "$1.foreign"
  printf '#!%s sh\nexec %q %q "$@"\n' "$STATIC_SHELL" "$EMULATOR" "$1.foreign" >"$1"
  chmod +x "$1"
}

# Only programs change, so libjvm.so stays as Debian built it. DT_RPATH, unlike DT_RUNPATH, also
# serves the libraries that a program loads, and no variable leaks into the programs that it starts.
bind_to_runtime() {
  local home=$1 loader=$1/runtime/$LOADER program run_path
  if [[ -n ${EMULATOR:-} ]]; then
    emulate "$loader"
    loader+=.foreign
  fi
  for program in "$home"/bin/* "$home"/lib/{jspawnhelper,jexec}; do
    [[ -f $program ]] || continue
    run_path=$(patchelf --print-rpath "$program")
    quietly patchelf --set-interpreter "$loader" "$program"
    quietly patchelf --force-rpath --set-rpath "$home/runtime${run_path:+:$run_path}" "$program"
    [[ -z ${EMULATOR:-} ]] || emulate "$program"
  done
}

# unpack_jdk RELEASE HOME
unpack_jdk() {
  local release=$1 home=$2 root=$2.partial
  rm -rf "$home" "$root"
  mkdir -p "$root"
  unpack "$root" "openjdk-$release-"{jre,jdk}-headless "${RUNTIME_PACKAGES[@]}"
  mv -T "$root/usr/lib/jvm/java-$release-openjdk-$ARCHITECTURE" "$home"
  mv -T "$root/usr/lib/$TRIPLET" "$home/runtime"
  copy_linked_files "$home" "$root"
  rm -rf "$root"
  bind_to_runtime "$home"
  quietly "$home/bin/java" -version
  [[ -z ${EMULATOR:-} ]] || return 0 # each start takes seconds there
  quietly "$home/bin/javac" -version
  quietly "$home/bin/jcmd" -J-version
}

# Its programs name their loader by its full path, so they stop running if the cache is moved.
debian_jdk_runs() { "$1/bin/java" --full-version &>/dev/null; }

# fetch_from_debian RELEASE SUITE. A build gets the release's name, as a link, only once it is whole.
fetch_from_debian() {
  local release=$1 link=$JDKS/$1 version build current
  open_archive "$2" "$ARCHITECTURE"
  version=$(private_apt apt-cache show "openjdk-$release-jdk-headless" 2>/dev/null |
    sed -n 's/^Version: //p' | sort -V | tail -n 1) || true
  [[ -n $version ]] || die "Debian's $2 has no openjdk-$release-jdk-headless"
  [[ -L $link || ! -e $link ]] || die "$link is not a link that this script made; move it away"
  build=debian/${version//:/_} current=$(readlink "$link") || true
  if [[ $current == "$build" ]] && debian_jdk_runs "$link"; then
    note "JDK $release is Debian's current build, $version"
    return
  fi
  note "fetching JDK $release, Debian's build $version"
  [[ $current != "$build" ]] || rm "$link"
  unpack_jdk "$release" "$JDKS/$build"
  [[ -z $current || $current == "$build" ]] || ln -sfT "$current" "$link.previous"
  ln -sfT "$build" "$link"
}
