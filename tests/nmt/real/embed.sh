#!/usr/bin/env bash
# The manual's page on embedding shows the example program, and what $EMBED, its build, prints.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/../../cli/lib.sh"

# The page's first code block in a language.
block_in() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/ { /^\`\`\`\$/q; /^\`\`\`/!p }" "$SOURCE/docs/embedding.md"; }

test_the_page_shows_the_program() {
  block_in c >shown
  same_file shown "$SOURCE/docs/examples/embed.c"
}

test_the_page_shows_its_output() {
  block_in text >shown
  exits 0 "$EMBED"
  same_file shown "$OUT"
}

run_tests
