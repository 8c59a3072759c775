#!/usr/bin/env bash
# Throw-away PostgreSQL and MariaDB servers, each on a socket and a free loopback port.
#
# Around a command:   databases.sh [postgresql] [mariadb] -- COMMAND...
# Sourced:            start_postgresql [NAME [SERVER_OPTION...]]     NAME defaults to postgresql
#                     start_mariadb [NAME [SERVER_OPTION...]]        NAME defaults to mariadb
#                     stop_database NAME, kill_database NAME, restart_database NAME
# From a child:       "$SORTID_DATABASES_SCRIPT" stop|kill|restart NAME
#
# A restarted server keeps its data and its port. All stop when the shell exits; a script that sets
# an EXIT trap of its own after starting one must call stop_databases in it.
#
# Each server has an empty database `sortid` and a superuser without a password. The last server
# started of each kind is described by:
#   PGHOST (127.0.0.1), PGPORT, PGUSER (postgres), PGDATABASE, SORTID_POSTGRESQL_URL
#   MYSQL_UNIX_PORT (the socket), MYSQL_TCP_PORT, SORTID_MARIADB_URL (mysql://root@...)
# psql and pgbench are put on PATH; give the mariadb client --no-defaults. An array
# SERVER_ENVIRONMENT of NAME=VALUE words, if set at the start, is given to that server alone.
# SORTID_POSTGRESQL_BIN names the programs' folder of another PostgreSQL than Debian's.

source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"
export SORTID_DATABASES_SCRIPT=$ROOT/tests/support/databases.sh

open_databases_folder() {
    [[ ${DATABASES_OWNER:-} != "$BASHPID" ]] || return 0
    DATABASES_OWNER=$BASHPID
    need_command ps procps
    # Not $TMPDIR: a socket's path must be short, and reachable by the server's user.
    SORTID_DATABASES=$(mktemp -d /tmp/sortid-db.XXXXXX)
    export SORTID_DATABASES
    chmod 755 "$SORTID_DATABASES"
    local earlier=()
    ((BASH_SUBSHELL > 0)) || eval "earlier=($(trap -p EXIT))"
    # shellcheck disable=SC2064 # the earlier trap's text is wanted now
    trap "stop_databases; ${earlier[2]:-}" EXIT
}

# Sets AS_SERVER_USER, a command prefix: PostgreSQL refuses to run as root.
make_server_folder() {
    mkdir -m 700 "$1" || die "a database server named ${1##*/} exists already"
    AS_SERVER_USER=(env)
    if ((EUID == 0)); then
        chown nobody "$1"
        AS_SERVER_USER=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env)
    fi
}

is_running() {
    [[ $(ps -o stat= -p "$1") == [^Z]* ]]
}

database_answers() {
    local folder=$1
    if [[ -e $folder/data/PG_VERSION ]]; then
        pg_isready -q -h "$folder" -p "$(<"$folder/port")" -U postgres -d postgres
    else
        mariadb --no-defaults -S "$folder/socket" -u root -e 'DO 1' 2>/dev/null
    fi
}

# Runs the command saved in the folder; fails if the server exits before it answers.
launch_database() {
    local folder=$1 command pid deadline=$((SECONDS + 120))
    mapfile -d '' command <"$folder/command"
    (cd "$folder" && exec "${command[@]}" --port="$(<port)") \
        </dev/null >>"$folder/log" 2>&1 9>&- &
    pid=$!
    disown "$pid"
    echo "$pid" >"$folder/pid"
    until database_answers "$folder"; do
        if ! is_running "$pid" || ((SECONDS > deadline)); then
            kill_database "${folder##*/}"
            return 1
        fi
        sleep 0.05
    done
}

database_failed() {
    tail -20 "$1/log" >&2
    die "the database server ${1##*/} did not start"
}

launch_on_free_port() {
    local folder=$1 _
    shift
    printf '%s\0' "${AS_SERVER_USER[@]}" "${SERVER_ENVIRONMENT[@]}" "$@" >"$folder/command"
    for _ in 1 2 3 4 5; do
        # Below the ephemeral range, so that no client takes the port during a restart.
        echo $((12000 + RANDOM % 20000)) >"$folder/port"
        if launch_database "$folder"; then return; fi
    done
    database_failed "$folder"
}

start_postgresql() {
    need_debian postgresql
    open_databases_folder
    local folder=$SORTID_DATABASES/${1:-postgresql} programs
    programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
    export PATH=${SORTID_POSTGRESQL_BIN:-$programs}:$PATH
    make_server_folder "$folder"
    (cd "$folder" && "${AS_SERVER_USER[@]}" initdb -D data -U postgres -A trust -E UTF8 \
        --locale=C --no-sync) >"$folder/log" 2>&1 || database_failed "$folder"
    launch_on_free_port "$folder" "$(command -v postgres)" -D data -k "$folder" -h 127.0.0.1 \
        -c fsync=off -c timezone=UTC -c dynamic_shared_memory_type=mmap "${@:2}"
    PGPORT=$(<"$folder/port")
    export PGHOST=127.0.0.1 PGPORT PGUSER=postgres PGDATABASE=sortid
    export SORTID_POSTGRESQL_URL=postgresql://postgres@127.0.0.1:$PGPORT/sortid
    psql -Xq -d postgres -c 'CREATE DATABASE sortid'
}

# Servers started from now on are PostgreSQL 18. It lies outside $WORK, which the server's user may
# be unable to read.
use_newest_postgresql() {
    open_databases_folder
    install_conda "$SORTID_DATABASES/.newest" postgresql=18
    export SORTID_POSTGRESQL_BIN=$SORTID_DATABASES/.newest/bin
}

start_mariadb() {
    need_debian mariadb-server-core mariadb-client-core
    open_databases_folder
    local folder=$SORTID_DATABASES/${1:-mariadb}
    local options=(--no-defaults --datadir="$folder/data" --tmpdir="$folder"
        --innodb-log-file-size=8M --innodb-buffer-pool-size=32M --innodb-use-native-aio=0)
    export PATH=$PATH:/usr/sbin
    make_server_folder "$folder"
    (cd "$folder" && "${AS_SERVER_USER[@]}" mariadb-install-db "${options[@]}" --force \
        --auth-root-authentication-method=normal --skip-test-db --skip-name-resolve \
        --debug-no-sync) >"$folder/log" 2>&1 || database_failed "$folder"
    launch_on_free_port "$folder" "$(command -v mariadbd)" "${options[@]}" \
        --socket="$folder/socket" --bind-address=127.0.0.1 --skip-name-resolve \
        --character-set-server=utf8mb4 "${@:2}"
    MYSQL_TCP_PORT=$(<"$folder/port")
    export MYSQL_UNIX_PORT=$folder/socket MYSQL_TCP_PORT
    export SORTID_MARIADB_URL=mysql://root@127.0.0.1:$MYSQL_TCP_PORT/sortid
    mariadb --no-defaults -S "$folder/socket" -u root -e 'CREATE DATABASE sortid'
}

# signal_database NAME SIGNAL: returns once the server and its children are gone.
signal_database() {
    local folder=$SORTID_DATABASES/$1 signal=$2 pid children=()
    [[ -d $folder ]] || die "no database server is named $1"
    [[ -e $folder/pid ]] || return 0
    pid=$(<"$folder/pid")
    if [[ $signal == KILL ]] && kill -STOP "$pid" 2>/dev/null; then
        mapfile -t children < <(pgrep -P "$pid")
    fi
    kill "-$signal" "$pid" "${children[@]}" 2>/dev/null || true
    for pid in "$pid" "${children[@]}"; do
        while is_running "$pid"; do sleep 0.02; done
    done
    rm -f "$folder/pid" "$folder/data/postmaster.pid" "$folder"/.s.PGSQL.*
}

kill_database() { signal_database "$1" KILL; }

stop_database() {
    if [[ -e $SORTID_DATABASES/$1/data/PG_VERSION ]]; then
        signal_database "$1" INT
    else
        signal_database "$1" TERM
    fi
}

restart_database() {
    stop_database "$1"
    launch_database "$SORTID_DATABASES/$1" || database_failed "$SORTID_DATABASES/$1"
}

stop_databases() {
    [[ ${DATABASES_OWNER:-} == "$BASHPID" ]] || return 0
    local folder
    for folder in "$SORTID_DATABASES"/*/; do
        if [[ -e $folder/data/PG_VERSION ]]; then
            # Unlike KILL, this lets PostgreSQL give its shared memory back.
            signal_database "$(basename "$folder")" QUIT
        elif [[ -d $folder ]]; then
            kill_database "$(basename "$folder")"
        fi
    done
    rm -rf "$SORTID_DATABASES"
    DATABASES_OWNER=
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    case ${1:-} in
    stop | kill | restart) "$1_database" "${2:?which server?}" ;;
    *)
        while [[ ${1:-} == postgresql || ${1:-} == mariadb ]]; do
            "start_$1"
            shift
        done
        [[ ${1:-} == -- && $# -gt 1 ]] || die "usage: $0 [postgresql] [mariadb] -- COMMAND..."
        "${@:2}"
        ;;
    esac
fi
