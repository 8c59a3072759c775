# frozen_string_literal: true

module Sortid
  # The clocks of Testing.use_clock. The extension calls tell when the core needs a reading.
  module Clocks
    @readers = {}
    @lock = Mutex.new

    class << self
      def use(clock, seed)
        token = start(clock, seed)
        yield
      ensure
        finish(token) if token
      end

      # Threads may end their clocks in any order, so the latest is looked up each time.
      def tell
        token, reader = latest
        return unless reader

        time = Arguments.time(reader.call)
        @lock.synchronize { Native.testing_tell_time(time) if @readers.keys.last == token }
      end

      def in_use? = Keepers.main_ractor? && !@readers.empty?

      # The clock's time, or nil if none is in use.
      def now
        _, reader = latest if in_use?
        reader && Arguments.time(reader.call)
      end

      private

      def latest
        return @lock.synchronize { @readers.to_a.last } if Keepers.main_ractor?

        raise UnsupportedError, "only the main Ractor can read a test's clock"
      end

      def start(clock, seed)
        asks = !(Time === clock)
        flags = (seed ? Native::CLOCK_SEEDED : 0) | (asks ? Native::CLOCK_ASKS : 0)
        @lock.synchronize do
          token = Native.testing_use_clock(asks ? nil : clock, seed || 0, flags)
          @readers[token] = asks ? clock : -> { clock }
          token
        end
      end

      def finish(token)
        @lock.synchronize do
          Native.testing_end_clock(token)
          @readers.delete(token)
        end
      end
    end
  end
end
