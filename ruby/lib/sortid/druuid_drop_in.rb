# frozen_string_literal: true

module Sortid
  # The methods of Druuid. The extension defines gen and time, and comes here for given times and
  # for what the druuid gem allows but the format does not: negative ids, and ids past 64 bits.
  module DruuidDropIn
    TIMESTAMPS = 2**41
    RANDOM_BITS = 23
    RANDOM_MASK = (1 << RANDOM_BITS) - 1

    # The lowest id that +time+ can have.
    def min_for_time(time = DruuidDropIn.now, epoch_offset = epoch)
      DruuidDropIn.timestamp(time, epoch_offset.to_i) << RANDOM_BITS
    end

    class << self
      def now = Clocks.now || Time.now

      # In floating point, as the gem has it: exact arithmetic sometimes gives another millisecond.
      def timestamp(time, epoch)
        ((time.to_f - epoch) * 1000.0).round
      end

      def id_at(time, epoch)
        milliseconds = timestamp(time, epoch)
        (milliseconds << RANDOM_BITS) | random_bits(milliseconds % TIMESTAMPS, epoch)
      end

      def time_of(id, epoch)
        Time.at(epoch + Rational(id >> RANDOM_BITS, 1000))
      end

      def builtin?(now)
        now.original_name == :now && now.source_location&.first == "<internal:timev>"
      end

      private

      def random_bits(milliseconds, epoch)
        scheme = scheme_for(epoch)
        return random_bits(milliseconds, 0) unless scheme

        scheme.at(Time.at(epoch, milliseconds, :millisecond)) & RANDOM_MASK
      end

      def new_scheme(epoch)
        Sortid.scheme("druuid", epoch: Time.at(epoch))
      rescue SpecError, OutOfRangeError
        nil
      end
    end

    now = Time.method(:now)
    prepare(DRUUID, builtin?(now) ? now : nil)
    private_constant :TIMESTAMPS, :RANDOM_BITS, :RANDOM_MASK
  end
end
