# frozen_string_literal: true

module Sortid
  # A kind of id plus its settings, from Sortid.scheme. It makes ids and reads them, and threads
  # and Ractors can share it. The extension defines #gen, #at, #parse, #valid?, #time, #unix_ms
  # and #unix_ms_many.
  class Scheme
    include Immutable

    def self._load(data) # :nodoc:
      spec, origin = Immutable.unpack(data, 1 => 1, 2 => 2)
      Native.scheme_restore(spec, origin || "")
    end

    # An Array of +count+ new ids: live ones, or all for the Time +at+.
    def many(count, at: nil)
      generate_many(count, at)
    end

    # The lowest id of the tick that holds +time+.
    def min_for_time(time)
      Native.bound(self, time, 0).value
    end

    # The highest id of the tick that holds +time+.
    def max_for_time(time)
      Native.bound(self, time, 1).value
    end

    # The id with the given fields. One left out has the spec's value, or else 0.
    # +timestamp+ is the raw field or a Time.
    def build(**fields)
      Native.build(self, Arguments.fields(fields)).value
    end

    # The canonical spec, without defaults.
    def spec
      Native.scheme_info(self).fetch(:spec)
    end
    alias to_s spec

    def inspect
      "#<Sortid::Scheme #{spec}>"
    end

    # A copy may make ids only where it shares the original's state=none memory, or its lease.
    def _dump(_depth) # :nodoc:
      origin = Native.scheme_info(self).fetch(:origin)
      origin.empty? ? Immutable.pack(1, spec) : Immutable.pack(2, spec, origin)
    end
  end
end
