# frozen_string_literal: true

require_relative "helper"

# Forms and prefixes as Ruby values.
class FormsTest < Minitest::Test
  GUID = Sortid.scheme("uuid7 form=guid")
  BYTES = [UUID7.delete("-")].pack("H*")
  PREFIXES = {
    "uuid7 prefix=order" => "order", "uuid7 prefix=order form=uuid" => "order",
    "uuid7 prefix=order form=guid" => "order", "uuid4 prefix=order form=base57" => "order",
    "ulid prefix=order form=int" => "order", "tsid prefix=order form=int" => "order",
    "nanoid prefix=order" => "order", "uuid7 form=base64url" => nil, "tsid form=shortcode" => nil,
    "tid" => nil, "xray" => nil
  }.freeze

  def test_a_guid_is_bytes_in_the_order_of_dotnet
    guid = swapped(BYTES).freeze
    [guid, guid.unpack1("H*").encode("UTF-8")].map { GUID.parse(_1) }.each do |id|
      assert_equal [guid, BYTES, UUID7], [id.value, id.bytes, id.to("uuid7")]
    end
    [0, 15, 17].each { |n| assert_code("invalid", "#{n} bytes") { GUID.parse("\0".b * n) } }
    assert_raises(TypeError) { GUID.parse(1) }
  end

  def test_guids_are_made_in_that_order
    made = [GUID.gen, *GUID.many(600), GUID.gen].map { swapped(_1) }
    assert_increasing made
    assert_equal [7], made.map { _1.getbyte(6) >> 4 }.uniq
  end

  PREFIXES.each do |spec, prefix|
    define_method("test_an id of #{spec} is the same however it is read") do
      scheme = Marshal.load(Marshal.dump(Sortid.scheme(spec)))
      [scheme.gen, *scheme.many(2)].each do |value|
        id = scheme.parse(value)
        copies = [id, scheme.parse(id.to_s), scheme.parse(id), Marshal.load(Marshal.dump(id))]
        assert_equal([[value, prefix]], copies.uniq.map { [_1.value, _1.prefix] })
      end
    end
  end

  def test_a_tid_has_microseconds
    time = UUID7_TIME + Rational(123_456, 1_000_000)
    id = Sortid.scheme("tid form=int").parse((time.to_r * 1_000_000).to_i << 10)
    assert_equal time, Sortid::TID.time(id.text)
  end

  def test_tids_keep_rising_when_they_must_wait_for_the_clock
    assert_increasing Sortid::TID.many(20_000) + Array.new(2000) { Sortid::TID.gen }
  end

  private

  def swapped(bytes) = bytes.unpack("Nnna8").pack("Vvva8")
end
