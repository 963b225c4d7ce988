#!/usr/bin/env bash
# Loads the page of scn compare in Chromium, and asks it what a reviewer would see.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

if ! CHROMIUM=$(command -v "${CHROMIUM:-chromium}"); then
  echo 'chromium is not on PATH; set CHROMIUM to it'
  [[ -z ${CI:-} ]] || exit 1
  exit 77
fi

dump_dom() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update "--user-data-dir=$PWD/profile")
  ((EUID != 0)) || flags+=(--no-sandbox)
  timeout 120 "$CHROMIUM" "${flags[@]}" --window-size=1200,900 --dump-dom "file://$PWD/$1"
}

test_the_page_marks_changes_side_by_side_and_keeps_text_as_text() {
  local name='<img src=x>&amp;'
  printf '%s\n' 'site s "<script>document.title=0</script>"' 'malloc m 5K tag=mtGC site=s' \
    'report detail' >"$name.scn"
  exits 0 scn bless .
  sed -i '/^ *(malloc/ { s/5KB/6KB/; s/$/ /; }; s/^Details:/&\nextra/; /^ *mmap:/d' "$name.jdk25.golden"
  exits 1 scn compare --from golden --to jdk25 --html page.html "$name.scn"

  cat >>page.html <<'END'
<script>
const all = selector => [...document.querySelectorAll(selector)];
const style = element => getComputedStyle(element);
const [before, after] = all('#value td').map(cell => cell.getBoundingClientRect());
const blank = all('#wording mark i')[0];
const facts = {
  title: document.title,
  first: all('h2').slice(0, 2).map(heading => heading.innerText).join(),
  values: all('#value mark.value').map(mark => mark.innerText).join(),
  painted: style(all('#value mark.value')[0]).backgroundColor != style(document.body).backgroundColor,
  beside: before.top == after.top && before.right <= after.left + 1,
  blank: blank.getBoundingClientRect().width > 3 && style(blank).backgroundImage != 'none',
  apart: ['backgroundColor', 'textDecorationLine'].every(
    look => style(all('td .removed')[0])[look] != style(all('td .added')[0])[look]),
  foreign: all('img, script, link, [src]').length - 1,
  name: all('#value a')[0].innerText == '<img src=x>&amp;.scn',
  frame: all('#transcripts td').some(cell => cell.innerText.includes('<script>document.title')),
  links: all('a').every(link => document.getElementById(link.hash.slice(1))),
  overflow: document.documentElement.scrollWidth > innerWidth,
};
document.body.innerText = Object.entries(facts).map(([key, fact]) => `[${key}: ${fact}]`).join('');
</script>
END
  exits 0 dump_dom page.html
  out_has '[title: golden → jdk25][first: Keywords,Figures whose value changed][values: 6KB,5KB]'
  out_has '[painted: true][beside: true][blank: true][apart: true]'
  out_has '[foreign: 0][name: true][frame: true][links: true][overflow: false]'
}

run_tests
