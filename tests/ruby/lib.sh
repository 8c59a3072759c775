# shellcheck shell=bash
# Shared by the Ruby suite's scripts.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib-ruby.sh"

need_debian ruby-minitest ruby-timecop ruby-activesupport ruby-rspec-mocks
use_scratch
export LANG=C.UTF-8 SORTID_REFERENCE_COMMAND=$WORK/cmake/release/sortid

# All but the two long ones, which the soak runs on every Ruby.
QUICK_TESTS=()
for file in "$ROOT"/tests/ruby/*_test.rb; do
    [[ $file =~ /(memory|uniqueness)_test.rb$ ]] || QUICK_TESTS+=("$file")
done

# run_tests FILE...: in one process, outside the checkout. Debian's pure-Ruby gems serve any Ruby.
run_tests() {
    (cd "$SCRATCH" && GEM_PATH=${GEM_PATH%:}:/usr/share/rubygems-integration/all: \
        ruby -W:no-deprecated -e 'ARGV.dup.tap { ARGV.clear }.each { require _1 }' "$@")
}

# run_rails_tests: on the system's ActiveRecord and on 7.2, against running database servers.
run_rails_tests() {
    local newer
    newer=$("$ROOT/tests/ruby/unpack-rails-7")
    run_tests "$ROOT"/tests/ruby/active_record/*_test.rb
    say "ActiveRecord 7.2"
    RUBYLIB=$newer SORTID_RAILS=7.2 run_tests "$ROOT"/tests/ruby/active_record/*_test.rb
}
