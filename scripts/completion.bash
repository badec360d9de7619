# Completion of moongrid for bash. Commands, flags and rules are asked of the program itself.

_moongrid() {
  local program=${1/#\~\//$HOME/} word=$2 before=$3 command=${COMP_WORDS[1]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help $("$program" --help | sed -n 's/^  moongrid \([a-z-]*\).*/\1/p')"
  elif [[ $word == -* ]]; then
    choices="--help $("$program" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*|  -[a-z] ')"
  elif [[ $before == --format ]]; then
    choices="text jsonl csv"
    [[ $command != batch ]] || choices+=" tap junit"
  elif [[ $before == --player ]]; then
    choices="random greedy"
  elif [[ $before == --rule || ($COMP_CWORD == 2 && $command != batch && $command != new) ||
    ($COMP_CWORD == 3 && $command == diff) ]]; then
    choices=$("$program" rules 2>/dev/null | cut -d ' ' -f 1)
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word" | sort -u)
}

# Where none of those fits, the names of files do.
complete -o default -F _moongrid moongrid
