# frozen_string_literal: true

module Sortid
  class Lease
    # Runs the core's SQL on a connection that lasts one round, and reports what came of it.
    class Line
      CONNECTING_TIME = 5
      # A parent's connections, which a forked child would close by collecting them.
      DISOWNED = [] # rubocop:disable Style/MutableConstant

      class Overdue < StandardError; end

      def initialize(core, store)
        @core = core
        @store = store
        @kind = store.kind
      end

      def perform(sql, seconds, is_write:)
        @has_worked = true
        return unless @connection || connect

        values, changed = within(seconds) { @connection.run(sql, is_write) }
        Native.lease_answer(@core, values.compact.join("\n"), changed)
      rescue StandardError, ScriptError => e
        disconnect
        Native.lease_fail(@core, @store.describe(e))
      end

      # Seconds until the present call is overdue; nil between calls.
      def time_left = @deadline&.-(Process.clock_gettime(Process::CLOCK_MONOTONIC))

      # Whether there was one.
      def end_round
        disconnect
        @has_worked.tap { @has_worked = false }
      end

      def disconnect
        connection = @connection
        @connection = nil
        connection&.close
      rescue StandardError
        nil # It was broken already.
      end

      def disown
        DISOWNED << @connection.tap(&:disown) if @connection
      end

      private

      # False if the task was written for another kind of database, and must be asked for again.
      def connect
        open_connection
        return true if @connection.class::KIND == @kind

        Native.lease_set_store(@core, @connection.class::KIND)
        @kind = @connection.class::KIND
        false
      end

      # pg leaves the socket of a failed attempt to the collector, which an idle process never runs.
      def open_connection
        within(CONNECTING_TIME) { @connection = @store.connect }
      rescue Overdue
        GC.start(full_mark: false)
        raise
      rescue StandardError => e
        PostgreSQL.close_attempt(e)
        raise
      end

      # Keeper interrupts it. Timeout would start a thread for each statement, and can't at exit.
      def within(seconds, &)
        @deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + seconds
        Thread.handle_interrupt(Overdue => :immediate, &)
      ensure
        @deadline = nil
      end
    end
  end
end
