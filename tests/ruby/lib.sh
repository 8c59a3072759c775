# shellcheck shell=bash
# Shared by the Ruby suite's scripts.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib-ruby.sh"

need_debian ruby-minitest ruby-timecop ruby-activesupport ruby-rspec-mocks
use_scratch
export LANG=C.UTF-8 SORTID_REFERENCE_COMMAND=$WORK/cmake/release/sortid

# All but the two long ones, which the soak runs in full on every Ruby.
QUICK_TESTS=()
for file in "$ROOT"/tests/ruby/*_test.rb; do
    [[ $file =~ /(memory|uniqueness)_test.rb$ ]] || QUICK_TESTS+=("$file")
done

# run_tests FILE...: in one process, outside the checkout. Debian's pure-Ruby gems serve any Ruby.
# Minitest's plugins do not, so they stay off. LEAVE_OUT, if set, is a /pattern/ of Class#test names.
run_tests() {
    (cd "$SCRATCH" && GEM_PATH=${GEM_PATH%:}:/usr/share/rubygems-integration/all: \
        MT_NO_PLUGINS=1 ruby -W:no-deprecated -e 'require ARGV.shift while ARGV[0]&.end_with?(".rb")' \
        "$@" ${LEAVE_OUT:+--exclude "$LEAVE_OUT"})
}

# run_rails_tests LEAVE_OUT: against running database servers, on the system's ActiveRecord
# without the tests that match, and whole on 7.2.
run_rails_tests() {
    local newer
    newer=$("$ROOT/tests/ruby/unpack-rails-7")
    LEAVE_OUT=$1 run_tests "$ROOT"/tests/ruby/active_record/*_test.rb
    say "ActiveRecord 7.2"
    RUBYLIB=$newer SORTID_RAILS=7.2 run_tests "$ROOT"/tests/ruby/active_record/*_test.rb
}
