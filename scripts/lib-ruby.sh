# shellcheck shell=bash
# Shared by the scripts that build, test and measure the gem.
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

NEWEST_RUBY=4.0.6

# use_ruby system|newest: puts that Ruby on PATH, and sets GEMS to where install-ruby puts the gem.
use_ruby() {
    need_command cc build-essential
    need_command make build-essential
    need_command ruby ruby ruby-dev
    case $1 in
    system)
        ruby -e 'exit File.exist?(RbConfig::CONFIG["rubyhdrdir"] + "/ruby.h")' || need_debian ruby-dev
        GEMS=$WORK/gems
        ;;
    newest)
        need_conda ruby "ruby=$NEWEST_RUBY"
        # This Ruby knows the compiler by conda's name for it.
        mkdir -p "$WORK/conda-cc"
        printf '#!/bin/sh\nexec cc "$@"\n' >"$WORK/conda-cc/cc.$$"
        chmod +x "$WORK/conda-cc/cc.$$"
        mv "$WORK/conda-cc/cc.$$" "$WORK/conda-cc/$(uname -m)-conda-linux-gnu-cc"
        PATH=$WORK/conda/ruby/bin:$WORK/conda-cc:$PATH
        GEMS=$WORK/gems-newest
        ;;
    *) die "unknown Ruby: $1; use system or newest" ;;
    esac
    export GEM_PATH=$GEMS:
}

# build_gem FILE: the source gem.
build_gem() {
    (cd "$ROOT" && gem build --silent sortid.gemspec --output "$1")
}
