# frozen_string_literal: true

module Sortid
  # An id taken apart, from Scheme#parse or Sortid.identify. It is frozen, ordered and hashable.
  # The extension defines #scheme, #value, #text, #bytes, #int, #prefix, #time, #unix_ms and #to_s.
  class Id
    include Comparable
    include Immutable

    def self._load(data) # :nodoc:
      spec, spelling = Immutable.unpack(data, 1 => 2)
      Sortid.scheme(spec).parse(spelling.force_encoding(Encoding::UTF_8))
    end

    # A Hash from each field's name, a Symbol, to its Integer, highest field first.
    def fields
      Native.fields(reader, self).freeze
    end

    # The Id after this one.
    def next
      Native.step(reader, self, 1)
    end

    # The Id before this one.
    def prev
      Native.step(reader, self, -1)
    end

    # The same id as a value of another spec or Scheme. Raises if it would not be kept whole.
    def to(spec)
      Native.convert(reader, self, Arguments.scheme(spec)).value
    end

    # Always a String, since JavaScript would round a 64-bit number.
    def as_json(*)
      to_s
    end

    def to_json(*options)
      to_s.to_json(*options)
    end

    def encode_with(coder) # :nodoc:
      coder.represent_object(nil, to_s)
    end

    def inspect
      moment = time
      "#<Sortid::Id #{scheme} #{self}#{" #{Native.format_time(moment)}" if moment}>"
    end

    def _dump(_depth) # :nodoc:
      Immutable.pack(1, reader.spec, to_s)
    end
  end
end
