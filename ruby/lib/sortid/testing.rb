# frozen_string_literal: true

module Sortid
  # Repeatable ids for an application's tests.
  module Testing
    SEEDS = (0...(2**64))
    private_constant :SEEDS

    class << self
      # A Scheme with private state, a clock that stands at +now+, and randomness from +seed+.
      def scheme(spec, now, seed = 0)
        check_seed(seed)
        Native.testing_new(Arguments.spec(spec), Arguments.time(now), seed)
      end

      # Moves the clock of such a scheme, forwards or back.
      def set_clock(scheme, time)
        Native.testing_set_clock(scheme, Arguments.time(time))
      end

      # While the block runs, every scheme in the process follows +clock+: a Time, or a Proc that
      # gives one. With a +seed+, randomness repeats too.
      def use_clock(clock, seed = nil, &block)
        raise ArgumentError, "use_clock needs a block" unless block

        check_seed(seed) unless NilClass === seed
        Clocks.use(Proc === clock || Method === clock ? clock : Arguments.time(clock), seed, &block)
      end

      private

      def check_seed(seed)
        raise TypeError, "a seed must be an Integer" unless Integer === seed
        raise OutOfRangeError, "a seed must be from 0 to 2**64 - 1" unless SEEDS.cover?(seed)
      end
    end
  end

  # What Testing.scheme returns.
  class TestingScheme
    def inspect
      "#<Sortid::Scheme #{spec} (testing)>"
    end

    def _dump(_depth)
      raise TypeError, "a testing scheme cannot be dumped: it would load as a live one"
    end
  end
end
