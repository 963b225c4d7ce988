# shellcheck shell=bash
# Bash completion for scn. Commands, options and profiles come from the program itself.

# _scn_offer COMPGEN_ARGUMENT...: adds what matches the caller's $word.
_scn_offer() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word"); }

_scn_offer_paths() {
  compopt -o filenames 2>/dev/null
  _scn_offer -d
  _scn_offer -f -X "!$1"
}

_scn() {
  local program=${1/#\~\//$HOME/} word=$2 option=$3 command=${COMP_WORDS[1]} help
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _scn_offer -W "$("$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') --help --version"
    return
  fi
  help=$("$program" "$command" --help 2>/dev/null) || return
  # Bash splits --option=value into three words.
  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
  # An option is known by what --help calls its value.
  local value='' takes_value="[ ]$option(, --[a-z-]+)?=([A-Z]+)"
  [[ $option =~ ^-[a-z-]+$ && $help =~ $takes_value ]] && value=${BASH_REMATCH[2]}
  case $value in
    P | X | Y)
      _scn_offer -W "$("$program" run --profile= 2>&1 | grep -o 'jdk[0-9]\+')"
      [[ $value == P ]] || { _scn_offer -W golden && _scn_offer_paths '*'; }
      ;;
    JDK | FILE) _scn_offer_paths '*' ;;
    DIR) _scn_offer_paths '' ;;
    '')
      if [[ $word == -* ]]; then
        _scn_offer -W "$(sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p' <<<"$help")"
      elif [[ $command == read ]]; then
        _scn_offer_paths '*'
      else
        _scn_offer_paths '*.scn'
      fi
      ;;
  esac
}

complete -F _scn scn
