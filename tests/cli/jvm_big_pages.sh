#!/usr/bin/env bash
# The scenarios that have to do with pages, where the machine's pages have 16K and 64K.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 25.0.2

if (($(getconf PAGESIZE) != 4096)); then
  echo "this machine's own pages are large, so every test runs on them"
  exit 77
fi

with_pages_of() {
  cc -D_GNU_SOURCE -DPAGE_BYTES="$1" -shared -fPIC "$SOURCE/tests/data/big_pages.c" -o pages.so
  LD_PRELOAD=$PWD/pages.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 "$SCN" "${@:2}"
}

passes_with_pages_of() {
  exits 0 with_pages_of "$1" run "$SOURCE"/scenarios/{os,threads} "$SOURCE/tests/scenarios/embedded"
  exits 0 with_pages_of "$1" run -v --jvm "$JDKS/25.0.2" "$SOURCE"/scenarios/{os,threads,shared-space}
  holds grep -q '^xfail .*/aligned-shared-reservation.scn' "$OUT"
  holds grep -q '^pass .*/resident-pages-with-gaps.scn' "$OUT"
  holds test "$(grep 'a part of a page' "$OUT" | grep -vc /scenarios/os/)" = 0
  holds grep -q '^skip .*/os/aligned.scn.* a part of a page' "$OUT"
}

test_16K() { passes_with_pages_of 16384; }
test_64K() { passes_with_pages_of 65536; }

run_tests
