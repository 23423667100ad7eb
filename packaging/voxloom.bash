# Bash completion for voxloom. It asks the command itself, so it knows other people's plugins too.

# Prints the commands that start with some words, less those words.
_voxloom_commands() {
  "$1" --help 2>/dev/null | sed -nE "s/^  $2([a-z]+).*/\1/p" | uniq
}

_voxloom_operations() {
  "$1" ops 2>/dev/null | cut -d ' ' -f 1
}

# Prints the words before the cursor, less the options of every command and their values.
_voxloom_arguments() {
  local word is_value=""
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$is_value:$word" in
      *:= | *:: | :-d | :--device | :--memory | :--threads | :--threading | :--plugin-path) is_value=yes ;;
      yes:* | :-*) is_value="" ;;
      *) printf '%s\n' "$word" ;;
    esac
  done
}

_voxloom() {
  local program=$1 word=$2 before=$3 arguments command choices=""
  mapfile -t arguments < <(_voxloom_arguments)
  command=("${arguments[0]:-}")
  [[ ${command[0]} != plugin ]] || command+=("${arguments[1]:-}")
  # Bash makes three words of --device=cpu.
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  case "${#arguments[@]}:${command[0]}:$before:$word" in
    *:--device:* | *:-d:*) choices="auto cpu gpu all cuda opencl vulkan" ;;
    *:--threading:*) choices="builtin tbb openmp" ;;
    *:--level:*) choices="stages instructions source" ;;
    *:--kind:*) choices="expression kernel reduction host format backend" ;;
    *:--language:*) choices="c c++" ;;
    *:--memory:* | *:--threads:* | *:--plugin-path:*) ;;
    0:*) choices=$(_voxloom_commands "$program" "") ;;
    1:plugin:*) choices=$(_voxloom_commands "$program" "plugin ") ;;
    *:*:*:-*) choices=$("$program" "${command[@]}" --help 2>/dev/null | grep -oE '^  (-. \[ )?--[a-z-]+' | grep -oE -- '--[a-z-]+') ;;
    1:apply:* | 1:ops:*) choices=$(_voxloom_operations "$program") ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Where nothing is offered, file names are.
complete -o default -F _voxloom voxloom
