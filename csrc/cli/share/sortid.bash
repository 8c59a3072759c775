# shellcheck shell=bash
# bash completion for sortid

_sortid_schemes() {
    "$1" schemes 2>/dev/null | awk 'NR > 1 { print $1 }'
}

_sortid() {
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local commands='gen inspect annotate range convert plan sql state schemes ksuid'
    local options='' operands='' choices='' kind='' choice

    case $command in
    inspect) options='--scheme --json' ;;
    annotate) options='--scheme --column' operands=file ;;
    range) options='--from --to --sql --dialect --json' operands=spec ;;
    convert) options='--from --to' ;;
    plan) options='--rate --processes' operands=spec ;;
    sql) options='--column-form --dialect --schema' operands=spec ;;
    state) options='--reset' operands=directory ;;
    schemes | help) ;;
    ksuid) options='-n -f -t -v' ;;
    gen) options='-n --at --name' operands=spec ;;
    *) options='-n --at --name' ;;
    esac

    if ((COMP_CWORD == 1)); then
        choices="$commands help --help --version" kind=spec
    else
        case $command:$before in
        help:*) choices=$commands ;;
        *:--scheme | *:--reset | convert:--from | convert:--to) kind=spec ;;
        *:--dialect) choices='postgresql mysql' ;;
        *:--column-form) choices='uuid bytes int shifted signed text base36 base57 base62' ;;
        ksuid:-f) choices='string inspect time timestamp payload raw template' ;;
        *:--at | *:--from | *:--to) choices=now ;;
        *:-n | *:-t | *:--name | *:--column | *:--sql | *:--schema | *:--rate | *:--processes) ;;
        *) if [[ $word == -* ]]; then choices="$options --help"; else kind=$operands; fi ;;
        esac
    fi

    COMPREPLY=()
    [[ $kind != spec ]] || choices+=" $(_sortid_schemes "$program")"
    while IFS= read -r choice; do
        COMPREPLY+=("$choice")
    done < <(
        compgen -W "$choices" -- "$word"
        [[ $kind != file && $kind != directory ]] || compgen -A "$kind" -- "$word"
    )
    [[ $kind != file && $kind != directory ]] || compopt -o filenames 2>/dev/null
    return 0
}

complete -F _sortid sortid
