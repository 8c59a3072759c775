#compdef sortid

local program=$words[1] curcontext=$curcontext state line

_sortid_schemes() {
  local -a schemes expl
  schemes=(${(f)"$($program schemes 2>/dev/null)"})
  _wanted schemes expl scheme compadd -- ${${schemes[2,-1]}%% *}
}

_sortid_commands() {
  local -a commands=(
    'gen:make new ids'
    'inspect:say what an id is'
    'annotate:add times to a log or CSV file'
    'range:print the ids that bound a period'
    'convert:write ids as another scheme'
    'plan:show lifetime, top rate and odds of a collision'
    'sql:print SQL that makes and reads ids'
    'state:list or reset state files'
    'schemes:list the schemes'
    'ksuid:stand in for the ksuid command'
  )
  _describe command commands
}

_arguments -C \
  '(- *)--help[show help]' \
  '(- *)--version[show the version]' \
  '1: :{_sortid_commands; _sortid_schemes}' \
  '*:: :->arguments'
[[ $state == arguments ]] || return

local spec='1:spec:_sortid_schemes' dialect='--dialect[SQL dialect]:dialect:(postgresql mysql)'
local -a specs gen=(
  '-n[how many]:count: '
  '--at[make them for this time]:time:(now)'
  '--name[the name to hash]:name: '
)
case $words[1] in
  gen) specs=($spec $gen) ;;
  inspect) specs=(
    '--scheme[read the ids as this scheme]:spec:_sortid_schemes'
    '--json[print JSON]') ;;
  annotate) specs=(
    '--scheme[mark the ids of this scheme]:spec:_sortid_schemes'
    '--column[read CSV, with the ids in this column]:name: '
    '1:file:_files') ;;
  range) specs=($spec $dialect
    '--from[the start, inclusive]:time:(now)'
    '--to[the end, exclusive]:time:(now)'
    '--sql[print a condition on this column]:column: '
    '--json[print JSON]') ;;
  convert) specs=(
    '--from[what the ids are]:spec:_sortid_schemes'
    '--to[what they are to be]:spec:_sortid_schemes') ;;
  plan) specs=($spec
    '--rate[ids a second]:rate: '
    '--processes[how many processes share that rate]:count: ') ;;
  sql) specs=($spec $dialect '--schema[where to put the functions]:name: '
    '--column-form[how the column holds the ids]:form:(uuid bytes int shifted signed text base36 base57 base62)') ;;
  state) specs=(
    '--reset[remove the state file of this scheme]:spec:_sortid_schemes'
    '1:folder:_files -/') ;;
  schemes) ;;
  help) specs=('1:command:_sortid_commands') ;;
  ksuid) specs=(
    '-n[how many]:count: '
    '-f[what to print]:format:(string inspect time timestamp payload raw template)'
    '-t[the template]:template: '
    '-v[put the id before each output]') ;;
  *) specs=($gen) ;;
esac
_arguments '(- *)--help[show help]' $specs
