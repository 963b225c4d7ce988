#!/usr/bin/env bash
# The man page, the bash completion and the Vim files: in the real programs, against the real scn.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

SHARE=$SOURCE/harness/share

commands() { scn --help | grep -oP '^  \K[a-z]+'; }
options_of() { scn "$1" --help | grep -oP '^  (-., )?\K--[a-z-]+' | grep -vx -- --help; }
first_words() { grep -ohP '(VERB_\w+\] = \{(\.word = )?|^ +\{)"\K[a-z-]+' "$SOURCE"/harness/language/{verbs,directives}.c; }
profiles() { scn run --profile= 2>&1 | grep -oP 'jdk\d+'; }
read_manual() { LC_ALL=C MANWIDTH=80 man --warnings --local-file "$SHARE/scn.1"; }

test_man_page_has_each_command_with_exactly_its_options() {
  local command word
  exits 0 read_manual
  holds test ! -s "$ERR"
  holds test "$(commands | wc -l)" -ge 9
  for command in $(commands); do
    out_has "   scn $command"
    awk -v name="$command" '/^ ? ? ?[^ ]/ { inside = $1 == "scn" && $2 == name } inside' "$OUT" |
      grep -oP -- '--[a-z-]+' | sort -u >"$command.in-manual"
    options_of "$command" | sort >"$command.in-help"
    same_file "$command.in-help" "$command.in-manual"
  done
  for word in $(profiles | sed '/jdk25/q'); do out_has "$word"; done
  for word in $(first_words); do holds grep -qE "^ +$word( |$)" "$OUT"; done
}

test_man_page_example_runs() {
  sed -n '/^\.EX/,/^\.EE/ {/^\./!p}' "$SHARE/scn.1" >peak.scn
  exits 0 scn bless peak.scn
  exits 0 scn run peak.scn
}

# completes TYPED RESULT: presses Tab in an interactive bash, then has it print the line.
completes() {
  # shellcheck disable=SC2016
  printf '%s\n' "source ${SHARE@Q}/scn.bash" 'bind -x '\''"\C-t": echo "[$READLINE_LINE]"; exit'\' >rc
  PATH=$(dirname "$SCN"):$PATH INPUTRC=/dev/null HISTFILE=/dev/null TERM=xterm \
    exits 0 setsid --wait bash --noprofile --rcfile rc -i <<<"$1"$'\t\024'
  out_has "[$2]"
}

test_completion_of_commands_and_options() {
  local command option
  completes 'scn --v' 'scn --version '
  for command in $(commands); do
    completes "scn ${command%?}" "scn $command "
    for option in $(options_of "$command"); do
      completes "scn $command ${option%?}" "scn $command $option "
    done
  done
}

test_completion_of_values_and_files() {
  mkdir 'my jdk'
  touch 'a b.scn' 'a b.jdk25.golden' report.txt
  completes 'scn run --profile jdk8' 'scn run --profile jdk8 '
  completes 'scn run --profile=j' 'scn run --profile=jdk'
  completes 'scn run --profile=' 'scn run --profile=jdk'
  completes 'scn run --jvm m' 'scn run --jvm my\ jdk/'
  completes 'scn run -j a' 'scn run -j a'
  completes 'scn run -v a' 'scn run -v a\ b.scn '
  completes 'scn show a\ ' 'scn show a\ b.scn '
  completes 'scn read rep' 'scn read report.txt '
  completes 'scn compare --from g' 'scn compare --from golden '
}

# Prints each line of a.scn as the highlighted runs of text that Vim finds in it.
highlight() {
  cat >script.vim <<'END'
for n in range(1, line('$'))
  let [runs, last] = ['', '']
  for c in range(1, col([n, '$']) - 1)
    let group = substitute(synIDattr(synID(n, c, 1), 'name'), '^scn\(LineStart\)\=', '', '')
    let runs .= (group != last && group != '' ? ' ' . group . ':' : '') . (group != '' ? getline(n)[c - 1] : '')
    let last = group
  endfor
  call writefile([runs[1:]], 'highlighted', 'a')
endfor
qall!
END
  VIMFILES=$SHARE/vim exits 0 vim -N -n -es -u NONE -i NONE \
    --cmd "let &runtimepath = \$VIMFILES . ',' . \$VIMRUNTIME" --cmd 'syntax on' -S script.vim a.scn
}

test_vim_knows_exactly_the_real_verbs() {
  first_words | sort >a.scn
  holds test "$(wc -l <a.scn)" -ge 40
  highlight
  cut -d : -f 2 highlighted >recognised
  same_file a.scn recognised
  grep -oP '^syntax keyword \w+ contained \K.*' "$SHARE/vim/syntax/scn.vim" | xargs -n 1 | sort >listed
  same_file a.scn listed
}

test_vim_highlights_a_scenario() {
  cat >a.scn <<'END'
skip jdk8 "no # here" # why
  RESERVE arena 0x10K tag = mtGC site=f2
commit arena-4K 1MB
comit
expect mtGC.mmap.peak == 4
END
  cat >expected <<'END'
Directive:skip Profile:jdk8 String:"no # here" Comment:# why
Verb:RESERVE Number:0x10K Key:tag Tag:mtGC Key:site
Verb:commit Number:4K Number:1MB

Check:expect Tag:mtGC Figure:.mmap.peak Comparison:== Number:4
END
  highlight
  same_file expected highlighted
}

run_tests
