# shellcheck shell=bash
# Shared by this folder's scripts and by the server's benchmark.
source "$(dirname "${BASH_SOURCE[0]}")/../support/fuzz.sh"

SUITE=$ROOT/tests/server
BUILT=$WORK/server
mkdir -p "$BUILT"

build_server() {
    need_debian libevent-dev libpq-dev libcurl4-openssl-dev libjansson-dev
    build_c server sortidd -DSORTID_SERVER=ON
}

# Sets SORTID_FIRST_SORTIDD, to nothing where the history lacks that commit.
build_first_release() {
    export SORTID_FIRST_SORTIDD=
    if git -C "$ROOT" cat-file -e "$FIRST_RELEASE^{commit}" 2>/dev/null; then
        build_released "$BUILT/first-release" sortidd -DSORTID_SERVER=ON -DCMAKE_C_FLAGS_RELEASE=-O0
        SORTID_FIRST_SORTIDD=$BUILT/first-release/build/sortidd
    elif [[ ${CI-} == true ]]; then
        die "the lease proof needs commit $FIRST_RELEASE; run git fetch --unshallow"
    else
        say "left out, for want of commit ${FIRST_RELEASE:0:7}: the released sortidd in the lease proof"
    fi
}

prepare_tests() {
    need_debian postgresql pgbouncer etcd-server thrift-compiler openssl curl procps systemd
    need_venv server -r "$SUITE/requirements.txt"
    build_server
    cc -O2 -Wall -Wextra -Werror -shared -fPIC -o "$BUILT/faults.so" "$SUITE/faults.c" -ldl
    build_first_release
    need_debian ruby-pg ruby-mysql2
    need_npm tests/node
    local language
    for language in python node ruby; do "$ROOT/scripts/install-$language"; done
    export SORTID_WORK=$WORK
}

run_pytest() {
    "$WORK/venv/server/bin/pytest" -c "$SUITE/pytest.ini" "$@"
}

# fuzz thrift|http LIBFUZZER_OPTION...
fuzz() {
    local name=$1 corpus=$BUILT/corpus-$1 seed count=0
    local sources=("$ROOT/csrc/server/net/${name}_parser.c")
    [[ $name != http ]] || sources+=("$ROOT/csrc/server/net/http_body.c")
    shift
    compile_sanitized -O1 -D_GNU_SOURCE -fsanitize=fuzzer -I"$ROOT/csrc/server" -o "$BUILT/fuzz-$name" \
        "$SUITE/fuzz/$name.c" "${sources[@]}"
    rm -rf "$corpus"
    mkdir "$corpus"
    while read -r seed; do
        printf '%b' "$seed" >"$corpus/$count"
        count=$((count + 1))
    done <"$SUITE/fuzz/$name.seeds"
    run_fuzzer "$BUILT/fuzz-$name" "$corpus" -max_len=17000 -timeout=20 "$@"
}
