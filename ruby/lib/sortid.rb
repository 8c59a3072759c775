# frozen_string_literal: true

require_relative "sortid/extension"
require_relative "sortid/errors"
require_relative "sortid/arguments"
require_relative "sortid/immutable"
require_relative "sortid/scheme"
require_relative "sortid/id"
require_relative "sortid/search"
require_relative "sortid/clocks"
require_relative "sortid/testing"
require_relative "sortid/lease"

# Makes and reads unique ids. Each scheme is a constant, with its default settings:
#
#   id = Sortid::ULID.gen
#   Sortid::ULID.time(id)
#   Sortid.scheme("snowflake", worker: 7).gen # this number is for one host only
module Sortid
  VERSION = Native.version.freeze

  class << self
    # The Scheme that a spec and options name. An option that is nil is left out.
    #
    #   Sortid.scheme("druuid epoch=2024-01-01")
    #   Sortid.scheme("druuid", epoch: Time.utc(2024))
    def scheme(spec, **options)
      Native.scheme_new(Arguments.spec(spec, options))
    end

    # A Lease on a worker number, from the database that +store+ names: a URL, or a Proc that opens
    # a new connection. With a block, the lease is closed afterwards.
    #
    #   held = Sortid.lease("snowflake datacenter=lease worker=lease", ENV["DATABASE_URL"])
    #   held.scheme.gen
    def lease(spec, store, lease_time: nil, schema: nil)
      held = Lease.new(spec, store, lease_time: lease_time, schema: schema)
      block_given? ? yield(held) : held
    ensure
      held&.close if block_given?
    end

    # What a text could be: an Array of Id, likeliest first.
    def identify(text)
      Native.identify(Arguments.text(text, "an id"), nil)
    end

    # The ids in a text, in its order: an Array of Match. A spec or Scheme finds only its own ids.
    def find(text, scheme = nil)
      Search.new(text, scheme).matches
    end

    # What was once an id, such as a number that a spreadsheet has rounded: an Array of Damage.
    def find_damaged(text, scheme = nil)
      Search.new(text, scheme).damage
    end

    # Draws all randomness afresh. Call it after restoring a virtual machine.
    def reseed
      Native.reseed
    end
  end

  (0..).each do |index|
    name = Native.scheme_name(index) or break
    const_set(name.upcase, scheme(name))
  end

  private_constant :Native, :Errors, :Arguments, :Immutable, :TestingScheme, :DruuidDropIn,
                   :Keepers, :Clocks, :Search
end
