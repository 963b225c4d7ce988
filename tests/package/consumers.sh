#!/usr/bin/env bash
# Outside projects that use the installed package, or fetch the source.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

CONSUMER=$SOURCE/tests/package/consumer

# An installed tree must not depend on where it was put.
install_and_move() {
  exits 0 cmake --install "$BUILD" --prefix "$PWD/first"
  mv first "$1"
}

build_and_test_consumer() {
  exits 0 cmake -S "$CONSUMER" -B build "$@"
  exits 0 cmake --build build --parallel "$(nproc)"
  exits 0 ctest --test-dir build
  out_has 'scenarios/commits/twice'
  out_has '0 tests failed out of 4'
  exits 1 grep -iE '^[^/#]*(cmocka|java|jdk)' build/CMakeCache.txt
  exits 0 readelf --dynamic build/with_nmt
  out_has '[libnmt.so.1]'
  exits 0 readelf --dynamic build/with_static
  out_lacks libnmt
  out_lacks libunwind
}

test_find_package() {
  install_and_move 'my prefix'
  build_and_test_consumer "-DCMAKE_PREFIX_PATH=$PWD/my prefix"
}

test_fetch_content() {
  git init -q -b main repository
  cp -r "$SOURCE"/{CMakeLists.txt,*.md,nmt,harness,cmocka,scenarios,tests,docs} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit -q -m 'The working tree'
  build_and_test_consumer "-DNMT_GIT_URL=file://$PWD/repository"
  holds grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
  holds test ! -e build/CPackConfig.cmake
}

# build_and_run_with FLAG...: a C program, and one in C++ whose thread ends in pthread_exit.
build_and_run_with() {
  exits 0 cc -std=c11 "$CONSUMER/main.c" "$@" -o in_c
  exits 0 ./in_c
  out_has 'reserved 8KB for GC'
  exits 0 g++ "$CONSUMER/thread_exit.cc" "$@" -o in_cxx
  exits 0 ./in_cxx
  holds grep -qx '0 of 100 bytes left' "$OUT"
}

test_pkg_config() {
  local flags
  install_and_move prefix
  PKG_CONFIG_PATH=$(dirname "$(find "$PWD/prefix" -name nmt.pc)")
  export PKG_CONFIG_PATH
  read -ra flags < <(pkg-config --cflags --libs nmt)
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir nmt) build_and_run_with "${flags[@]}"

  find prefix -name 'libnmt.so*' -delete
  read -ra flags < <(pkg-config --static --cflags --libs nmt)
  build_and_run_with "${flags[@]}"

  # With no loader there is no libunwind, so detail level is refused.
  exits 0 cc -static "$CONSUMER/main.c" "${flags[@]}" -o without_loader
  exits 1 ./without_loader
}

run_tests
