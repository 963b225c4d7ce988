#!/usr/bin/env bash
# Each relative link in the README and the manual leads to a file, and each #anchor to a heading.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# The page with its fenced blocks blanked, so that line numbers stay.
prose() { awk '/^ *```/ { fenced = !fenced } { print fenced ? "" : $0 }' "$1"; }

# Prints LINE:TARGET for each link. Code in backticks has none.
links() {
  prose "$1" | sed -E $'s/`[^`]*`//g' | grep -noE '\]\([^) ]*' | sed 's/](//'
}

# The anchors that GitHub gives the headings. A repeated one gets a number.
anchors() {
  prose "$1" | sed -nE 's/^#+ +//p' | sed -E 's/\]\([^)]*\)//g; s/[^[:alnum:] _-]//g; s/ /-/g' |
    awk '{ name = tolower($0); n = seen[name]++; print n ? name "-" n : name }'
}

# leads_somewhere PAGE TARGET
leads_somewhere() {
  local file=$1 path=${2%%#*}
  [[ -z $path ]] || file=$(dirname "$1")/$path
  [[ -n $2 && -e $file ]] || return 1
  [[ $2 != *'#'* ]] || anchors "$file" | grep -qxF -- "${2#*#}"
}

check_links() {
  local page line target checked=0 broken=0
  for page; do
    while IFS=: read -r line target; do
      [[ $target != *://* ]] || continue
      checked=$((checked + 1))
      leads_somewhere "$page" "$target" && continue
      broken=$((broken + 1))
      echo "$page:$line: $target leads nowhere"
    done < <(links "$page")
  done
  echo "$checked links, $broken broken"
  ((checked > 0 && broken == 0))
}

test_every_link_leads_somewhere() {
  exits 0 check_links "$SOURCE"/{.,docs,scenarios}/*.md
}

test_broken_links_would_be_noticed() {
  mkdir docs
  cat >docs/a.md <<'PAGE'
# The `os::` layer, again
## Twice
## Twice
[up](../b.md#b), [here](#the-os-layer-again), [second](#twice-1), [web](https://example.org/none)
[file](b.md), [heading](../b.md#twice), [comment](#fenced), [empty](), `[code](none)`
```sh
# fenced
[example](none)
```
PAGE
  echo '# B' >b.md
  exits 1 check_links docs/a.md
  out_has 'docs/a.md:5: b.md leads nowhere'
  out_has 'docs/a.md:5: ../b.md#twice leads nowhere'
  out_has 'docs/a.md:5: #fenced leads nowhere'
  out_has '7 links, 4 broken'
}

test_pages_without_a_link_do_not_pass() {
  echo 'Text.' >a.md
  exits 1 check_links a.md
}

run_tests
