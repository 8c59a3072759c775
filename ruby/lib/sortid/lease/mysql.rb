# frozen_string_literal: true

module Sortid
  class Lease
    # A connection of the mysql2 gem.
    class MySQL
      KIND = Native::STORE_MYSQL
      GEM = "mysql2"
      OPTIONS = %w[socket encoding ssl_mode sslca sslcapath sslcert sslcipher sslkey sslverify
                   default_file default_group].freeze
      # An application's URL may have these, which mean nothing for a lease.
      IDLE_OPTIONS = %w[pool reconnect timeout connect_timeout read_timeout write_timeout].freeze
      PLAIN_ROWS = { as: :array, cast: false, async: false, stream: false }.freeze

      class << self
        def settings_from(url)
          parts = url.parts
          url.refuse("can name only one MySQL host") if parts[:more_hosts]
          { username: parts[:user], host: parts[:host]&.delete("[]"), port: parts[:port]&.to_i,
            **parts.slice(:password, :database), **options_from(url, parts[:query]) }.compact
        end

        def open(settings)
          Mysql2::Client.new(settings.merge(connect_timeout: 3, read_timeout: 4, write_timeout: 4,
                                            reconnect: false))
        end

        private

        # The driver would pass over a misspelt option, even one that asks for TLS.
        def options_from(url, query)
          unless (query.keys - OPTIONS - IDLE_OPTIONS).empty?
            url.refuse("has an unknown option; those for MySQL are #{OPTIONS.join(", ")}")
          end
          query.slice(*OPTIONS).to_h do |name, value|
            [name.to_sym, name == "sslverify" ? !%w[false 0].include?(value) : value]
          end
        end
      end

      def initialize(connection)
        @connection = connection
        @session = connection.thread_id
        # Or a forked child would end its parent's session.
        connection.automatic_close = false
      end

      def run(sql, _is_write)
        rows = @connection.query(sql, PLAIN_ROWS)
        raise StateError, "its session was replaced" unless @connection.thread_id == @session

        rows ? [rows.map(&:first), 0] : [[], @connection.affected_rows]
      end

      def close = @connection.close
      def disown = nil
    end
  end
end
