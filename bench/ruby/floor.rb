# frozen_string_literal: true

# One id against the bare functions that bench/floor/run builds.
require "bare"
require "sortid"
require_relative "measure"

Thread.new { sleep } # from here on, each ordered id pays for the lock
Measure.compare("ULID.gen, with threads", "Sortid::ULID.gen", "the floor", "Bare.ulid", 0.8)
Measure.compare("UUID7.gen, with threads", "Sortid::UUID7.gen", "the floor", "Bare.uuid", 0.8)
