#!/usr/bin/env bash
# What cmake --install and CPack deliver.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

install_here() { exits 0 cmake --install "$BUILD" --prefix "$PWD/prefix"; }

is_whole() {
  local file
  for file in bin/scn include/nmt/nmt.h share/man/man1/scn.1 share/bash-completion/completions/scn \
    share/vim/vimfiles/{syntax,ftdetect}/scn.vim share/doc/nmt/docs/installing.md; do
    holds test -s "$1/$file"
  done
  for file in libnmt.{a,so,so.1} pkgconfig/nmt.pc cmake/nmt/nmt-config.cmake; do
    holds test -s "$(find "$1" -path "*/$file")"
  done
  [[ ! -e $BUILD/scn-recorder.so ]] || holds test -s "$(find "$1" -path '*/nmt/scn-recorder.so')"
  exits 0 diff -r -x CMakeLists.txt "$SOURCE/scenarios" "$1/share/nmt/scenarios"
  exits 0 diff -r -x pasted "$SOURCE/tests/data/reports" "$1/share/nmt/reports"
  exits 0 "$1/bin/scn" run "$1/share/nmt/scenarios"
}

test_installed_scn_runs_a_live_scenario() {
  need_jdks 25.0.2
  install_here
  exits 0 prefix/bin/scn run --jvm "$JDKS/25.0.2" prefix/share/nmt/scenarios/live/{embedded,threads-attach}.scn
  out_has '2 passed'
}

test_installed_tree() {
  install_here
  is_whole prefix
  exits 1 grep -rIlF "$SOURCE/" prefix
}

test_shared_library_exports_exactly_the_public_functions() {
  install_here
  cc -E -P -Iprefix/include prefix/include/nmt/nmt.h | tr '\n' ' ' |
    grep -oP 'visibility\("default"\)\)\)[^(]*\b\K\w+(?=\()' | sort >declared
  nm -D --defined-only --just-symbols "$(find prefix -name libnmt.so)" | sort >exported
  holds grep -qx nmt_tracker_create declared
  same_file declared exported
}

test_static_library_keeps_to_its_prefixes() {
  install_here
  nm --extern-only --defined-only --just-symbols "$(find prefix -name libnmt.a)" >names
  holds grep -qx nmt_tracker_create names
  exits 1 grep -vE '^nmti?_' names
}

test_each_header_stands_alone() {
  local header
  install_here
  for header in prefix/include/nmt/*.h; do
    exits 0 cc -std=c11 -Wall -Wextra -Wpedantic -Werror -Iprefix/include -fsyntax-only "$header"
  done
}

test_tarball() {
  exits 0 cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B "$PWD"
  mkdir unpacked
  tar -xzf nmt-*.tar.gz -C unpacked --strip-components=1
  is_whole unpacked
}

test_debian_package() {
  exits 0 cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B "$PWD"
  exits 0 dpkg-deb --field nmt_*.deb Depends
  out_has libglib2.0-0
  out_has libunwind8
  out_lacks cmocka
  out_lacks jdk
  dpkg-deb --extract nmt_*.deb unpacked
  is_whole unpacked/usr
}

run_tests
