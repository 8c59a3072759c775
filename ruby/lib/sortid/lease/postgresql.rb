# frozen_string_literal: true

module Sortid
  class Lease
    # A connection of the pg gem.
    class PostgreSQL
      KIND = Native::STORE_POSTGRESQL
      GEM = "pg"

      class << self
        def settings_from(url)
          url.parts
          PG::Connection.conninfo_parse(url.text).to_h { [_1[:keyword].to_sym, _1[:val]] }.compact
        rescue PG::Error
          url.refuse_malformed
        end

        # Within Line's limit, so that the driver names the cause or tries its next host.
        def open(settings) = PG.connect({ connect_timeout: 3 }.merge(settings))

        def close_attempt(error)
          attempt = error.connection if defined?(PG::ConnectionBad) && PG::ConnectionBad === error
          attempt.close if attempt && !attempt.finished? && attempt.status != PG::CONNECTION_OK
        end
      end

      def initialize(connection)
        unless connection.transaction_status == PG::PQTRANS_IDLE
          raise StateError, "its connection is closed or in a transaction; open a new one each time"
        end

        @connection = connection
        connection.set_notice_receiver do |notice|
          is_warning = notice.error_field(PG::PG_DIAG_SEVERITY_NONLOCALIZED) == "WARNING"
          @warning = notice.error_message if is_warning
        end
      end

      # A commit that was not replicated is reported only by a warning.
      def run(sql, is_write)
        @warning = nil
        result = @connection.async_exec(sql)
        raise StateError, @warning if is_write && @warning

        [result.nfields.zero? ? [] : result.column_values(0), result.cmd_tuples]
      end

      def close = @connection.close

      # The driver says goodbye at exit, which would end the parent's session.
      def disown
        @connection.socket_io.reopen(IO::NULL)
      rescue PG::Error, IOError, SystemCallError
        nil # It has no socket left.
      end
    end
  end
end
