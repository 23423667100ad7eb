# Bash completion for voxloom. It asks the command itself, so it knows other people's plugins too.

# Prints the commands that start with some words, less those words.
_voxloom_commands() {
  "$1" --help 2>/dev/null | sed -nE "s/^  $2([a-z]+).*/\1/p" | uniq
}

_voxloom_operations() {
  "$1" ops 2>/dev/null | cut -d ' ' -f 1
}

_voxloom() {
  local program=$1 word=$2 before=$3 command=("${COMP_WORDS[1]}") choices=""
  [[ ${command[0]} != plugin ]] || command+=("${COMP_WORDS[2]:-}")
  case "$COMP_CWORD:${command[0]}:$before:$word" in
    1:*) choices=$(_voxloom_commands "$program" "") ;;
    2:plugin:*) choices=$(_voxloom_commands "$program" "plugin ") ;;
    *:--device:* | *:-d:*) choices="auto cpu gpu all cuda opencl vulkan" ;;
    *:--threading:*) choices="builtin tbb openmp" ;;
    *:--level:*) choices="stages instructions source" ;;
    *:--kind:*) choices="expression kernel reduction host format backend" ;;
    *:--language:*) choices="c c++" ;;
    *:*:*:-*) choices=$("$program" "${command[@]}" --help 2>/dev/null | grep -oE '^  (-. \[ )?--[a-z-]+' | grep -oE -- '--[a-z-]+') ;;
    2:apply:* | 2:ops:*) choices=$(_voxloom_operations "$program") ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Where nothing is offered, file names are.
complete -o default -F _voxloom voxloom
