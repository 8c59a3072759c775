# shellcheck shell=bash
# Shared by the project's scripts. All that they build or install lies under $WORK.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
WORK=${SORTID_WORK:-$ROOT/build/work}
mkdir -p "$WORK"
# Python compiles only what it imports, once, and leaves nothing beside the sources.
export PYTHONPYCACHEPREFIX=$WORK/cache/bytecode
unset PYTHONDONTWRITEBYTECODE

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# locked NAME COMMAND...: suites run side by side, and must not install the same thing at once.
locked() {
    local lock=$WORK/$1.lock
    shift
    if command -v flock >/dev/null; then
        (flock 9 && "$@" 9>&-) 9>"$lock"
    else
        "$@"
    fi
}

run_if_stale() {
    [[ $(cat "$1" 2>/dev/null) != "$2" ]] || return 0
    # Not in an && list, where a failure inside a function would not end it.
    "${@:3}"
    local status=$?
    ((status == 0)) && echo "$2" >"$1"
}

# once LOCK STAMP_FILE VERSION COMMAND...: runs it unless it has succeeded for this version.
once() { locked "$1" run_if_stale "${@:2}"; }

# use_scratch: sets $SCRATCH, a folder that goes when the script ends, and keeps state files there.
use_scratch() {
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
    export SORTID_STATE_DIR=$SCRATCH/state
}

missing_debian() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            echo "$package"
    done
}

install_debian() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=900)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "installing $*"
    if [[ -z $(find "$WORK/apt-updated" -mmin -600 2>/dev/null) ]]; then
        "${apt[@]}" update >&2 && touch "$WORK/apt-updated"
    fi
    "${apt[@]}" install -y --no-install-recommends "$@" >"$WORK/apt.log" 2>&1 || {
        tail -20 "$WORK/apt.log" >&2
        die "could not install: $*"
    }
}

# need_debian PACKAGE...: installs those that are absent; elsewhere, names them.
need_debian() {
    if ! command -v apt-get >/dev/null; then
        say "not Debian: this step needs your system's equivalents of: $*"
        return
    fi
    local missing
    missing=$(missing_debian "$@")
    # shellcheck disable=SC2086 # one package a word
    [[ -z $missing ]] || locked apt install_debian $missing
}

# need_command COMMAND PACKAGE...: for tools that may also come from outside Debian.
need_command() {
    local name=$1
    shift
    command -v "$name" >/dev/null || need_debian "$@"
    command -v "$name" >/dev/null || die "$name is missing; on Debian it comes with: $*"
}

install_conda() {
    command -v micromamba >/dev/null || die "micromamba is missing; it installs: ${*:2}"
    say "installing ${*:2} from conda-forge"
    rm -rf "$1"
    micromamba create -q -y -p "$1" -c conda-forge "${@:2}" >&2
}

# need_conda NAME PACKAGE...: installs them in $WORK/conda/NAME.
need_conda() {
    once "conda-$1" "$WORK/conda/$1/.packages" "${*:2}" install_conda "$WORK/conda/$1" "${@:2}"
}

# has_micromamba_for WHAT: guards each check of scripts/test that needs more than Debian.
has_micromamba_for() {
    ! command -v micromamba >/dev/null || return 0
    [[ ${CI-} != true ]] || die "micromamba is missing, and CI may not leave out $1"
    say "left out, for want of micromamba: $1"
    return 1
}

install_uv() {
    python3 -m pip --version >/dev/null 2>&1 || need_debian python3-pip
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install -q --upgrade --target "$WORK/uv" "$1" >&2
}

# install_in_venv FOLDER PIP_ARGUMENT...: with uv, which takes a fraction of pip's time.
install_in_venv() {
    local uv=uv==0.13.15
    once uv "$WORK/uv/.packages" "$uv" install_uv "$uv" || return
    [[ -x $1/bin/python ]] || python3 -m venv --without-pip "$1" || return
    UV_CACHE_DIR=$WORK/cache/uv UV_SYSTEM_CERTS=1 UV_HTTP_TIMEOUT=180 "$WORK/uv/bin/uv" pip install -q \
        --python "$1/bin/python" ${PIP_INDEX_URL:+--default-index "$PIP_INDEX_URL"} "${@:2}" >&2
}

install_venv() {
    say "installing Python packages in ${1#"$ROOT/"}"
    install_in_venv "$@" pip
}

# need_venv NAME PIP_ARGUMENT...: installs them in $WORK/venv/NAME.
need_venv() {
    local prefix=$WORK/venv/$1 wanted argument
    need_command python3 python3 python3-dev python3-venv
    python3 -c 'import ensurepip' 2>/dev/null || need_debian python3-dev python3-venv
    wanted=$(for argument in "${@:2}"; do
        if [[ -f $argument ]]; then cat "$argument"; else echo "$argument"; fi
    done)
    once "venv-$1" "$prefix/.packages" "$wanted" install_venv "$prefix" "${@:2}"
}

# use_ccache: compiles the same sources with the same flags only once. Paths within CCACHE_BASEDIR
# count as relative, so that a copy of the sources finds the original's objects.
use_ccache() {
    command -v apt-get >/dev/null || return 0
    [[ -d /usr/lib/ccache ]] || need_debian ccache
    [[ :$PATH: == *:/usr/lib/ccache:* ]] || PATH=/usr/lib/ccache:$PATH
    export CCACHE_DIR=$WORK/cache/ccache CCACHE_BASEDIR=$ROOT CCACHE_NOHASHDIR=1
}

# need_npm FOLDER: installs what its lock file lists.
need_npm() {
    need_command node nodejs
    need_command npm npm
    once "npm-${1//\//-}" "$ROOT/$1/node_modules/.installed-lock" "$(<"$ROOT/$1/package-lock.json")" \
        env -C "$ROOT/$1" npm ci --silent --ignore-scripts --no-audit >&2
}

# need_sortid FOLDER: makes "sortid" mean the installed npm package for the files in it.
need_sortid() {
    need_npm "$1"
    "$ROOT/scripts/install-node"
    ln -sfn "$WORK/node/node_modules/sortid" "$ROOT/$1/node_modules/sortid"
}

# use_packages: installs the three packages, and lets the system's interpreters find them.
use_packages() {
    local language
    for language in python node ruby; do "$ROOT/scripts/install-$language"; done
    export PYTHONPATH=$WORK/python NODE_PATH=$WORK/node/node_modules GEM_PATH=$WORK/gems:
}

# forbid_swig: after use_scratch, makes any build that calls SWIG fail.
forbid_swig() {
    mkdir "$SCRATCH/no-swig"
    printf '#!/bin/sh\necho "the build called SWIG" >&2\nexit 1\n' >"$SCRATCH/no-swig/swig"
    chmod +x "$SCRATCH/no-swig/swig"
    PATH=$SCRATCH/no-swig:$PATH
}

tidy() {
    need_command clang-tidy clang-tidy
    clang-tidy --quiet "$@" 2> >(grep -v ' generated[.]$' >&2)
}

project_version() {
    sed -n 's/^#define SORTID_VERSION "\(.*\)"$/\1/p' "$ROOT/csrc/include/sortid.h"
}

# project_files [PATHSPEC...]: the project's files, committed or not, relative to $ROOT.
project_files() {
    local file
    git -C "$ROOT" ls-files -co --exclude-standard -- "$@" | while read -r file; do
        [[ ! -e $ROOT/$file ]] || echo "$file"
    done
}

# fingerprint PATHSPEC...: changes when those files do.
fingerprint() {
    project_files "$@" | (cd "$ROOT" && git hash-object --stdin-paths) | git hash-object --stdin
}

# snapshot DIR: copies the working tree into a new git repository, to install from by git URL.
snapshot() {
    rm -rf "$1"
    mkdir -p "$1"
    project_files | tar -C "$ROOT" -cf - -T - | tar -C "$1" -xf -
    git -C "$1" init -q -b main
    git -C "$1" add -A
    git -C "$1" -c user.name=sortid -c user.email=sortid@example.invalid commit -q -m snapshot
}

# For every CMake build under these sanitizers, so that all share one object of the core.
# shellcheck disable=SC2034 # the suites use it
SANITIZER_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all"

# build_c NAME TARGET [CMAKE_OPTION...]: builds TARGET in $WORK/cmake/NAME, warnings as errors.
build_c() {
    local folder=$WORK/cmake/$1 name=$1 target=$2
    shift 2
    need_command cc build-essential
    need_command cmake cmake
    need_command ninja ninja-build
    need_command pkg-config pkg-config
    use_ccache
    locked "cmake-$name" cmake -S "$ROOT" -B "$folder" -G Ninja -DSORTID_WERROR=ON \
        --log-level=WARNING "$@" >/dev/null
    locked "cmake-$name" cmake --build "$folder" --target "$target" >&2
}

FIRST_RELEASE=b19037aa986c430fa9a28216a55a878be8881d7e

compile_released() {
    local folder=$1 target=$2
    shift 2
    say "building $target as first released"
    rm -rf "$folder"
    mkdir -p "$folder"
    git -C "$ROOT" archive "$FIRST_RELEASE" | tar -C "$folder" -x &&
        cmake -S "$folder" -B "$folder/build" -G Ninja "$@" >/dev/null &&
        cmake --build "$folder/build" --target "$target" >/dev/null
}

# build_released FOLDER TARGET [CMAKE_OPTION...]: builds the first release into FOLDER/build.
build_released() {
    once "released-$2" "$1.stamp" "$FIRST_RELEASE" compile_released "$@"
}
