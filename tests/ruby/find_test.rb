# frozen_string_literal: true

require_relative "helper"

# What Sortid.find adds to the core's finder. The vector file says what is found.
class FindTest < Minitest::Test
  ULID = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
  SHORT = UUID7.chop
  # For each encoding, bytes that are characters of it, and some that are not.
  FILLERS = {
    "UTF-8" => ["é注😀", "\xE3\x81", "\x80\xFF\xF0\x9F\x98", "\0"],
    "BINARY" => ["é注\xFF"],
    "US-ASCII" => %w[x é],
    "ISO-8859-1" => ["\xE9\xFF"],
    "Windows-1252" => ["\x81\x80"],
    "Shift_JIS" => ["\x83\x41", "\x83\x41\xFF"],
    "UTF8-MAC" => ["e\u0301"],
    "UTF-16LE" => ["\x3D\xD8\x00\xDE", "\x3D\xD8", "\x00\xDE"],
    "UTF-32BE" => ["\0\1\xF6\0"]
  }.freeze

  def test_a_match
    match, = Sortid.find("GET /orders/#{UUID7} 200")
    assert_equal [12, 48, true, true], [match.start, match.end, match.certain, match.certain?]
    assert_equal [Sortid::UUID7.parse(UUID7)] * 2, [match.id, match.readings.first]
    assert_equal [nil, match.readings.size], [match.remarks.first, match.remarks.size]
    assert_equal match, Marshal.load(Marshal.dump(match))
    assert_empty Sortid.find("") + Sortid.find_damaged("")
  end

  def test_a_reading_in_another_byte_order_has_a_remark
    match, = Sortid.find("e2227f01-b079-c37c-98c4-dc0c0c07398f")
    assert_includes match.remarks[match.readings.index { _1.time == UUID7_TIME }], ".NET"
  end

  FILLERS.each do |encoding, fillers|
    define_method("test_offsets are indices of a String in #{encoding}") do
      fillers.each do |filler|
        text = mixed(encoding, filler, [" #{ULID} ", " #{SHORT}\n", " #{ULID}"])
        assert_equal [ULID] * 2, texts(text, Sortid.find(text)), filler.inspect
        assert_equal [SHORT], texts(text, Sortid.find_damaged(text)), filler.inspect
      end
    end
  end

  def test_an_id_may_follow_a_broken_character
    text = "\xE3\x81#{ULID}\xF0\x9F\x98#{ULID}\xE3"
    assert_equal [ULID] * 2, texts(text, Sortid.find(text))
  end

  def test_offsets_in_a_long_text
    [" ", "\n"].each do |between|
      line = "#{"注" * 20} #{ULID}#{between}"
      assert_equal Array.new(2000) { (_1 * line.size) + 21 }, Sortid.find(line * 2000).map(&:start)
    end
  end

  def test_damage_says_what_is_wrong
    damage, = Sortid.find_damaged("#{ULID},1.21209E+18")
    assert_equal [27, 38], [damage.start, damage.end]
    assert_includes damage.message, "spreadsheet"
  end

  def test_under_a_scheme_ids_have_its_form_and_outlive_it
    ["ulid prefix=order", Sortid.scheme("ulid prefix=order")].each do |scheme|
      matches = Sortid.find("#{UUID7} order_#{ULID}", scheme)
      GC.start
      assert_equal([["order_#{ULID}", [nil]]], matches.map { [_1.id.value, _1.remarks] })
    end
  end

  def test_bad_arguments
    %i[find find_damaged].each do |search|
      [[nil], [:text], ["", 7]].each do |arguments|
        assert_raises(TypeError) { Sortid.send(search, *arguments) }
      end
      assert_code("spec") { Sortid.send(search, "", "ulyd") }
      assert_raises(ArgumentError) { Sortid.send(search, ULID.encode("UTF-16")) }
    end
  end

  private

  def mixed(encoding, filler, parts)
    parts.map { filler.b + _1.encode(encoding).b }.join.force_encoding(encoding)
  end

  def texts(text, found) = found.map { text[_1.start..._1.end].encode("UTF-8") }
end
