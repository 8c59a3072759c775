# frozen_string_literal: true

module Sortid
  class Lease
    # A connection of the sqlite3 gem.
    class SQLite
      KIND = Native::STORE_SQLITE
      GEM = "sqlite3"

      class << self
        def settings_from(url)
          path = url.decode(url.text[%r{\Asqlite:///([^?]*)\z}, 1].to_s)
          if path.empty? || path.start_with?(":memory:", "file:")
            url.refuse("must name a file, without options, as in sqlite:///leases.db")
          end
          { path: File.absolute_path(path) }
        end

        def open(settings) = SQLite3::Database.new(settings.fetch(:path))
      end

      def initialize(connection)
        if connection.transaction_active?
          raise StateError, "its connection is in a transaction; open a new one each time"
        end
        raise StateError, "its database is in memory; use a file" if connection.filename.to_s.empty?

        @connection = connection
      end

      # SQLite's own wait for a lock would stop all of Ruby's threads, the lock's holder too.
      def run(sql, _is_write)
        @connection.busy_timeout = 0
        rows = @connection.execute(sql)
        [rows.map { |row| Hash === row ? row.values.first : row.first }, @connection.changes]
      rescue SQLite3::BusyException
        pause
        retry
      end

      def close = @connection.close
      def disown = nil

      private

      def pause
        sleep(Random.new.rand(0.002..0.02))
      rescue Line::Overdue
        raise StateError, "the database is locked"
      end
    end
  end
end
