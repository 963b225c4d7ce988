#!/usr/bin/env bash
# The recorder's stubs and its interceptor, in a program that embeds a JVM.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 17.0.18 25.0.2
# shellcheck source=tests/data/live/lib.sh
source "$SOURCE/tests/data/live/lib.sh"

test_hooks_work_and_unwind_behind_a_large_mapping() {
  cc -D_GNU_SOURCE -rdynamic -o crowded_launcher "$SOURCE/tests/data/live/crowded_launcher.c"
  exits 0 scn audit -- ./crowded_launcher "$JDKS/25.0.2/lib/jvm/lib/server/libjvm.so"
  holds grep -qE '^[1-9][0-9]* frames of hooks, 0 stacks cut short$' "$OUT"
}

run_tests
