# frozen_string_literal: true

require "tempfile"

module Sortid
  module ActiveRecord
    # One Lease for each spec and database. They are kept here, so that models share them and
    # reloading a model takes no new one.
    module Leases
      TABLE = "sortid_leases"

      @leases = {}
      @lock = Mutex.new

      class << self
        def check(scheme, lease, generate)
          raise ArgumentError, "lease must be true or false" unless [true, false].include?(lease)
          return unless lease
          raise ArgumentError, "lease: true needs generate: true" unless generate
          return if Native.scheme_info(scheme)[:traits].anybits?(Native::NUMBERED)

          raise SpecError, "#{scheme} has no worker number to lease"
        end

        def for(model, scheme)
          settings = pool_of(model).db_config.configuration_hash
          @lock.synchronize do
            @leases[[scheme.spec, settings]] ||= Sortid.lease(scheme, store_for(settings))
          end
        end

        private

        # Shards that each had a lease table would give out the same workers.
        def pool_of(model)
          model.connection_handler.retrieve_connection_pool(
            model.connection_specification_name,
            role: model.current_role, shard: model.default_shard
          ) || model.connection_pool
        end

        # The driver is used directly: a pool may hand out a test's transaction, or have none free.
        def store_for(settings)
          kind, driver_settings =
            case settings[:adapter]
            when /postg/ then [:postgresql, postgresql_settings(settings)]
            when /mysql2/ then [:mysql, settings]
            when /sqlite/ then [:sqlite, { path: sqlite_path(settings[:database].to_s) }]
            else raise UnsupportedError, "lease: true cannot use the #{settings[:adapter]} " \
                                         "adapter; call Sortid.lease with a URL instead"
            end
          logger = -> { ::ActiveRecord::Base.logger }
          Lease.const_get(:Store).of(kind, driver_settings, logger: logger)
        end

        def postgresql_settings(settings)
          known = PG::Connection.conndefaults_hash.keys
          settings.merge({ user: settings[:username], dbname: settings[:database] }.compact)
                  .slice(*known).compact
        end

        # A file of its own, since the transaction that needs the id may have locked the database.
        def sqlite_path(database)
          if database.empty? || database.match?(/\A(file:)?:memory:|[?&]mode=memory/)
            return (@scratch ||= Tempfile.new("sortid-leases").tap(&:close)).path
          end

          root = ::Rails.root if defined?(::Rails.root)
          path = database.start_with?("file:") ? database[/:([^?]*)/, 1] : database
          "#{File.realdirpath(File.expand_path(path, root))}-leases"
        end
      end

      # Emptying the table would give away the workers of running processes.
      module SpareTable
        def truncate_tables(*names) = super(*names.reject { |name| name.to_s == TABLE })
      end

      # Loading a schema.rb that held the table would drop it. Rails's ignore_tables is no use: an
      # application may assign it, and in 6.1 any entry spoils SQLite's structure.sql.
      module OmitTable
        private

        def ignored?(name) = name == TABLE || super
      end
    end
  end
end
