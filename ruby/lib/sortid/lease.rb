# frozen_string_literal: true

require_relative "lease/postgresql"
require_relative "lease/mysql"
require_relative "lease/sqlite"
require_relative "lease/url"
require_relative "lease/store"
require_relative "lease/line"
require_relative "lease/keeper"
require_relative "lease/keepers"

module Sortid
  # A worker number held from a database, from Sortid.lease.
  class Lease
    # The leased node fields, the time up to which ids can be made, and the last attempt's error.
    Status = Struct.new(:fields, :ceiling, :error)

    # The Scheme that makes ids under this lease.
    attr_reader :scheme

    def initialize(spec, store, lease_time: nil, schema: nil) # :nodoc:
      raise UnsupportedError, "only the main Ractor can take a lease" unless Keepers.main_ractor?

      @scheme = Sortid.scheme(Scheme === spec ? spec.spec : spec)
      store = Store.from(store)
      @core = Native.lease_new(scheme, store.kind, Arguments.lease_time(lease_time),
                               Arguments.schema(schema), "", 0)
      Keepers.add(@core, Keeper.new(@core, store))
    end

    # Waits until ids can be made, or raises as making one would. With a +timeout+ in seconds, it
    # goes on trying for that long.
    def ready(timeout: nil)
      deadline = timeout && (now + Arguments.seconds(timeout, "a timeout"))
      while (refusal = Native.lease_ready(@core))
        error, is_due = refusal
        raise error unless deadline ? open? && now < deadline : is_due

        Keepers.serve
      end
      self
    end

    # A Status, for a health check. It asks nothing of the database.
    def status
      look = Native.lease_look(@core)
      Status.new(Native.lease_fields(@core).freeze, look[:ceiling], look[:error]).freeze
    end

    # Stops ids at once, and gives the worker back.
    def close
      Native.lease_close(@core)
      Keepers.remove(@core)
      nil
    end

    def inspect
      "#<Sortid::Lease #{scheme}#{" (closed)" unless open?}>"
    end

    private

    def open? = Native.lease_look(@core)[:is_open]
    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    private_constant :PostgreSQL, :MySQL, :SQLite, :Url, :Store, :Line, :Keeper
  end
end
