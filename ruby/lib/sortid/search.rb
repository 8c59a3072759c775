# frozen_string_literal: true

module Sortid
  # An id at <tt>text[start...end]</tt>. Each reading has a remark or nil, at the same index.
  Match = Struct.new(:start, :end, :id, :readings, :remarks, :certain) do
    alias_method :certain?, :certain
  end

  # What was once an id, at <tt>text[start...end]</tt>.
  Damage = Struct.new(:start, :end, :message)

  # The core's finder, with its places as indices of a String.
  class Search
    # No id crosses a line's end, so a long text goes to the core in pieces of whole lines. Between
    # them, other threads and signal handlers run.
    PIECE = 2**16
    READ_AS_THEY_ARE = [Encoding::UTF_8, Encoding::BINARY, Encoding::US_ASCII].freeze
    REPLACEMENT = "\uFFFD"

    def initialize(text, spec)
      @text = searchable(Arguments.string(text, "a text"))
      @scheme = Arguments.scheme(spec) unless nil.equal?(spec)
      # Not Time.now, which tests move: the core reads the system's clock.
      @now = Time.at(Process.clock_gettime(Process::CLOCK_REALTIME))
    end

    def matches
      found(0).map do |start, stop, (readings, remarks, certain)|
        Match.new(start, stop, readings.first, readings.freeze, remarks.freeze, certain).freeze
      end
    end

    def damage
      found(Native::FIND_DAMAGED).filter_map do |start, stop, (*, message)|
        Damage.new(start, stop, message.freeze).freeze if message
      end
    end

    private

    def found(flags)
      all = []
      each_piece do |piece, index|
        place = 0 # in bytes, as +index+ is in characters
        while (first, last, *rest = Native.find([@scheme, piece, place], @now, flags))
          start = index + piece.byteslice(place...first).length
          all << [start, index = start + piece.byteslice(first...last).length, rest]
          place = last
        end
      end
      all
    end

    def each_piece
      bytes = @text.b
      place = index = 0
      while place < bytes.size
        piece = @text.byteslice(place..bytes.index("\n", place + PIECE))
        yield piece, index
        place += piece.bytesize
        index += piece.length
      end
    end

    # Text that the core can read, with one character for each of the caller's.
    def searchable(text)
      return text.dup if READ_AS_THEY_ARE.include?(text.encoding) || text.ascii_only?
      if text.encoding.dummy?
        raise ArgumentError, "#{text.encoding} text has no character indices; encode it as UTF-8"
      end

      as_utf8(text) || text.each_char.map { |character| as_utf8(character) || REPLACEMENT }.join
    end

    def as_utf8(text)
      return unless text.valid_encoding?

      utf8 = text.encode(Encoding::UTF_8, undef: :replace)
      utf8 if utf8.length == text.length
    rescue EncodingError
      text if text.ascii_only?
    end
  end
end
