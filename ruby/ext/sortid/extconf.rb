# frozen_string_literal: true

require "mkmf"

root = "$(srcdir)/../../.."
$srcs = %w[native.c ruby_wrap.c sortid.c cli.c]
$VPATH.push("#{root}/bindings/generated", "#{root}/csrc", "#{root}/csrc/cli")
$INCFLAGS << " -I#{root}/csrc/include -I#{root}/csrc/cli"
$defs << "-DSORTID_EXPRESS"

append_cflags(%w[-O3 -fno-plt -fvisibility=hidden -pthread])
append_ldflags("-pthread")
# Unloading would forget which ids this process has made.
append_ldflags("-Wl,-z,nodelete") if RUBY_PLATFORM.include?("linux")
have_library("bcrypt") if Gem.win_platform?

create_makefile("sortid/native")
