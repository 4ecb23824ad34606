# Bash completion for ioc's commands. It works with or without the bash-completion package.

_ioc_folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# Completes the command line that follows `--`.
_ioc_command() {
    local start=1
    while [[ ${COMP_WORDS[start++]} != -- ]] && ((start < COMP_CWORD)); do :; done
    if declare -F _command_offset >/dev/null; then
        _command_offset "$start"
    elif ((start == COMP_CWORD)); then
        mapfile -t COMPREPLY < <(compgen -c -- "$1")
    else
        compopt -o default
    fi
}

_ioc() {
    local words lines line
    COMPREPLY=()
    # COMP_WORDS is cut at each = and :. The dot keeps an empty last word.
    # shellcheck disable=SC2162
    read -a words <<<"${COMP_LINE:0:COMP_POINT}."
    words[-1]=${words[-1]%.}
    mapfile -t lines < <(sh "$_ioc_folder/candidates.sh" "${1/#\~/$HOME}" "${words[@]:1}")

    # Bash replaces $2, which may start with items of a list that are already settled.
    local typed=${words[-1]#"${lines[1]}"} kept=''
    [[ ${lines[1]} != *[,@] ]] || kept=${2%"${2##*"${lines[1]: -1}"}"}
    case ${lines[0]} in
    command) _ioc_command "$2" ;;
    files)
        if [[ $kept ]]; then
            while IFS= read -r line; do
                [[ ! -d $line ]] || line+=/
                COMPREPLY+=("$kept$(printf %q "$line")")
            done < <(compgen -f -- "$typed")
        else
            compopt -o default
        fi
        ;;
    words)
        for line in "${lines[@]:2}"; do
            [[ $line != "$typed"* ]] || COMPREPLY+=("$kept${line%%$'\t'*}")
        done
        ;;
    esac
    [[ ${COMPREPLY[0]-} != *[=/] ]] || compopt -o nospace
}

# shellcheck disable=SC2046
complete -F _ioc ioc ioc32 ioc64 cl_offline_compiler $(compgen -c ioc-)
# bash-completion loads this file through a link that has the command's name.
[[ ${BASH_SOURCE[0]} == *.bash ]] || complete -F _ioc "${BASH_SOURCE[0]##*/}"
