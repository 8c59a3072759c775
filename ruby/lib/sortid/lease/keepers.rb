# frozen_string_literal: true

module Sortid
  # The open leases of this process. The extension calls +serve+ when an id has to wait for one.
  module Keepers
    PATIENCE = 0.1

    @keepers = {}.compare_by_identity
    @lock = Mutex.new
    @changed = ConditionVariable.new
    @serving_pid = nil

    class << self
      def add(core, keeper)
        synchronize do
          @keepers[core] = keeper
          @serving_pid = nil
        end
      end

      def remove(core)
        synchronize { @keepers.delete(core)&.wake_if_started }&.await_end
      end

      # Starts or wakes every lease's thread, and waits until a round ends, or briefly.
      def serve
        return wait_in_ractor unless main_ractor?

        synchronize do
          @keepers.each_value(&:wake)
          @serving_pid = Process.pid
          @changed.wait(@lock, PATIENCE)
        end
      end

      def announce_round = synchronize { @changed.broadcast }

      def main_ractor? = Ractor.current == Ractor.main

      private

      # The threads belong to the main Ractor. Once started, they look for work by themselves.
      def wait_in_ractor
        return sleep(PATIENCE / 10) if @serving_pid == Process.pid

        raise StateError, "only the main Ractor can start a lease; call ready on it there first"
      end

      # A signal handler may not lock, but another thread may do it on its behalf.
      def synchronize(&block)
        is_inside = false
        @lock.synchronize { (is_inside = true) && block.call }
      rescue ThreadError
        raise if is_inside

        Thread.new { @lock.synchronize(&block) }.join(2 * PATIENCE)&.value
      end
    end

    at_exit { @keepers.each_value(&:leave_parent) }
  end
end
