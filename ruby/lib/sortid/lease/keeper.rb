# frozen_string_literal: true

module Sortid
  class Lease
    # The thread that does one lease's tasks.
    #
    # It gives the worker back when Ruby ends all threads. An at_exit block would be too early:
    # Minitest, Sinatra and others run the whole program in one that was registered before.
    class Keeper
      # Other Ractors cannot wake the thread, and a sleep does not count a host's suspension.
      LONGEST_REST = 1
      CLOSING_TIME = 3

      # Not a StandardError, which would only fail one task.
      class Abandoned < Interrupt; end

      def initialize(core, store)
        @core = core
        @store = store
        @lock = Mutex.new
        @woken = ConditionVariable.new
      end

      def wake
        leave_parent
        start unless @thread&.alive?
        @lock.synchronize do
          @is_woken = true
          @woken.signal
        end
        self
      end

      def wake_if_started
        leave_parent
        wake if @line
      end

      def await_end = @thread.join(CLOSING_TIME)

      # A fork in the middle of a round copies the connection.
      def leave_parent
        return if @line.nil? || @pid == Process.pid

        @line.disown
        @line = nil
      end

      private

      def start
        @pid = Process.pid
        @line ||= Line.new(@core, @store)
        @thread = thread = background { keep }
        background { watch(thread) }
      end

      # A new thread would inherit its maker's deferral of interrupts, and so outlive the program.
      def background(&block)
        thread = Thread.new do
          Thread.handle_interrupt(Object => :immediate, Line::Overdue => :never) { block.call }
        end
        thread.name = "sortid lease"
        thread
      end

      def keep
        run
      ensure
        @line.disconnect
        give_back unless Thread.main.alive?
      end

      def give_back
        Native.lease_close(@core)
        run
      rescue Abandoned
        @line.disconnect
      end

      # No call's limit is shorter than a rest, so looking that often misses none.
      def watch(thread)
        left = LONGEST_REST
        until thread.join(left.positive? ? [left, LONGEST_REST].min : LONGEST_REST)
          left = @line.time_left || LONGEST_REST
          thread.raise(Line::Overdue, "it did not answer in time") unless left.positive?
        end
      ensure
        thread.raise(Abandoned) unless Thread.main.alive? || thread.join(CLOSING_TIME)
      end

      def run
        loop do
          step, seconds, text = Native.lease_next(@core)
          case step
          when Native::LEASE_END then break @line.disconnect
          when Native::LEASE_REST then rest(seconds)
          when Native::LEASE_NOTE then @store.log(:info, text)
          when Native::LEASE_WARN then @store.log(:warn, text)
          else @line.perform(text, seconds, is_write: step == Native::LEASE_WRITE)
          end
        end
      end

      def rest(seconds)
        Keepers.announce_round if @line.end_round
        @lock.synchronize do
          @woken.wait(@lock, [seconds, LONGEST_REST].min) unless @is_woken
          @is_woken = false
        end
      end
    end
  end
end
