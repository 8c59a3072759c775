# frozen_string_literal: true

module Sortid
  class Lease
    # How to reach the database of a lease. Passwords stay inside blocks, which inspect leaves out.
    class Store
      ADAPTERS = { "PG::Connection" => PostgreSQL, "Mysql2::Client" => MySQL,
                   "SQLite3::Database" => SQLite }.freeze
      # A driver may quote the settings that it was given.
      PASSWORDS = %r{://[^\s/]*:\K\S*(?=@)|password["']?\s*(?:=>|=|:(?!\ (?:YES|NO)\)))\s*
                     \K(?:"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\S+)}xi

      class << self
        def from(store)
          return store if Store === store
          return from_url(Url.new(store)) if String === store
          # The first connection tells the true kind.
          return new(PostgreSQL::KIND, store) if store.respond_to?(:call)

          raise TypeError, "a lease store must be a URL or a Proc that opens a connection, " \
                           "not #{store.class}"
        end

        # +settings+ are those of the driver of +kind+, which is :postgresql, :mysql or :sqlite.
        def of(kind, settings, logger: nil)
          adapter = driver(kind)
          new(adapter::KIND, -> { adapter.open(settings) }, settings[:password], logger)
        end

        def driver(kind)
          adapter = { postgresql: PostgreSQL, mysql: MySQL, sqlite: SQLite }.fetch(kind)
          require adapter::GEM
          adapter
        rescue LoadError
          raise UnsupportedError, "this lease store needs the #{adapter::GEM} gem; install it, " \
                                  "or add it to the Gemfile"
        end

        private

        def from_url(url) = of(url.kind, driver(url.kind).settings_from(url))
      end

      attr_reader :kind

      def initialize(kind, opener, password = nil, logger = nil)
        @kind = kind
        @opener = -> { opener.call }
        @hide = ->(text) { password.to_s.empty? ? text : text.gsub(password.to_s.b, "***") }
        @logger = logger
      end

      def connect
        connection = @opener.call
        name = (ADAPTERS.keys & connection.class.ancestors.map(&:name)).first or
          raise TypeError, "its Proc gave #{connection.class}, not #{ADAPTERS.keys.join(" or ")}"
        ADAPTERS[name].new(connection)
      end

      def describe(error) = @hide.call(error.message.b).gsub(PASSWORDS, "***")

      def log(level, text)
        @logger&.call&.public_send(level, "sortid: #{text}")
      rescue StandardError
        nil # A broken log must not end the renewals.
      end
    end
  end
end
