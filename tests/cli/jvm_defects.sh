#!/usr/bin/env bash
# docs/defects.md is true: each command shows its defect, and each scenario that it names is there.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 21.0.10 25.0.2
PAGE=$SOURCE/docs/defects.md
# shellcheck disable=SC2016 # for the shell that runs the page's commands
PRELUDE='ulimit -c 0; jtreg() { command jtreg -timeoutFactor:20 "$@"; }'

# commands_under HEADING: the shell blocks of the section whose heading starts so.
commands_under() {
  awk -v heading="$1" '/^```/ { in_block = /^```sh/; next }
                       !in_block && /^#+ / { in_section = index($0, "# " heading) }
                       in_block && in_section' "$PAGE"
}

# follow HEADING JDK [MORE]: runs the section's commands, with MORE at their end.
follow() {
  local commands
  commands=$(commands_under "$1")
  [[ $commands ]] || fail "no commands under $1"
  cp -r "$SOURCE"/docs/reproducers/. "$SOURCE"/tests/data/jtreg/. .
  ln -sfn "$SOURCE/scenarios" scenarios
  # The exit status of a JVM that crashes says nothing, so each test looks at the output.
  JAVA_HOME=$JDKS/$2 PATH=$JDKS/$2/bin:$(dirname "$SCN"):$PATH \
    bash -c "$PRELUDE; $(commands_under 'In mainline'); $commands ${3:-}; true" >"$OUT" 2>&1
}

# The newest JDK whose build a profile describes.
if has_mainline 28; then NEWEST=28; else NEWEST=25.0.2; fi

is_mainline_missing() {
  [[ $NEWEST != 28 ]] && echo "NOT TESTED: ${FUNCNAME[1]}, for lack of the profile's build of JDK 28"
}

percent_of_stacks_committed() { awk -F '[=,]' '/\(stack: / { print int(100 * $4 / $2) }' "$OUT"; }

test_touching_stacks() {
  follow 'Touching stacks' 25.0.2
  holds test "$(percent_of_stacks_committed)" -gt 50
  is_mainline_missing && return
  follow 'Touching stacks' 28
  holds test "$(percent_of_stacks_committed)" -lt 50
}

test_an_arena_without_a_chunk() {
  follow 'An arena crashes' 21.0.10
  out_has 'LinkageError: Cannot reserve enough memory'
  follow 'An arena crashes' "$NEWEST"
  out_has SIGSEGV
  out_has ChunkPool::allocate_chunk
}

test_a_detail_report_without_memory() {
  follow 'A detail report crashes' 25.0.2
  out_has 'Total: '
  out_lacks SIGSEGV
  is_mainline_missing && return
  follow 'A detail report crashes' 28
  out_has SIGSEGV
  out_has 'Virtual memory map:'
}

test_the_total_limit() {
  follow 'The total limit' "$NEWEST"
  holds grep -qE 'global limit .*size: 100M, allocated so far: 2[0-9]{2}M, limit: 280M' "$OUT"
  # The error file's own report has the true total.
  holds test "$(awk '$1 == "malloc:" { print $2 + 0 }' hs_err_pid*.log)" -lt $((180 * 1024))
}

test_a_diff_of_a_site_with_two_tags() {
  follow 'A diff pairs' "$NEWEST"
  out_has 'malloc sites: expected [1 GC 0 -4096], found [1 GC 0 -4096, 1 Test 0 -8192, 1 Test 8192 +8192]'
}

test_stack_pages_below_a_gap() {
  follow 'A report hides stack pages' "$NEWEST"
  holds grep -qE 'NMT counts -?[01] MB of 32' "$OUT"
  follow 'A report hides stack pages' "$NEWEST" no-gap
  holds grep -qE 'NMT counts 3[1-3] MB of 32' "$OUT"
}

test_the_block_count() {
  follow 'The block count' "$NEWEST"
  # The first count is the category's, and the others are its sites'.
  holds test "$(awk -F '#' '/tag=Arena Chunk #/ { sum += seen++ ? $2 : -$2 } END { print sum }' "$OUT")" = 1
}

test_a_block_with_no_site_entry() {
  follow 'A block with no site entry' "$NEWEST"
  out_has "a site's counter has wrapped"
}

test_an_early_error_file() {
  follow 'An early error file' "$NEWEST"
  out_has 'error occurred during error reporting (Native Memory Tracking)'
}

test_the_buffer_of_a_dump() {
  follow 'The buffer of a dump' "$NEWEST"
  holds grep -qE 'Unknown \(reserved=[0-9]{7,}KB' "$OUT"
}

test_each_mainline_defect_is_followed_here_or_says_why_not() {
  local heading count=0
  while read -r heading; do
    count=$((count + 1))
    grep -oP "^ *follow '\K[^']+" "$SOURCE/tests/cli/jvm_defects.sh" | grep -qFf - <(echo "$heading") ||
      fail "no test follows '$heading', and it has no 'No reproducer:'"
  done < <(awk '/^#/ && heading { print heading; heading = "" }
                /^### / { heading = substr($0, 5) }
                /^No reproducer: / { heading = "" }' "$PAGE")
  holds test $count -ge 10
}

test_each_scenario_that_it_names_is_there() {
  local name
  # shellcheck disable=SC2016 # the backquotes are Markdown's
  grep -oP '`\K(?!ci/)[a-z0-9-]+/[a-z0-9-]+(?=`)|`\K[a-z]+(-[a-z]+)+(?=` \|$)' "$PAGE" >names
  while read -r name; do
    [[ -f $SOURCE/scenarios/$name.scn || -f $SOURCE/scenarios/defects/$name.scn ]] || fail "no scenario $name"
  done <names
}

run_tests
