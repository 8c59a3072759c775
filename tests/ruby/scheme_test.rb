# frozen_string_literal: true

require "date"
require "pathname"
require_relative "helper"

class SchemeTest < Minitest::Test
  NAMES = %w[druuid snowflake instagram discord sonyflake tsid ticket ulid ksuid objectid xid pushid
             cuid cuid2 nanoid typeid uuid uuid1 uuid2 uuid3 uuid4 uuid5 uuid6 uuid7 uuid8
             mastodon tid xray].freeze

  def test_every_scheme_is_a_constant
    assert_equal(NAMES, NAMES.map { |name| Sortid.const_get(name.upcase).spec })
  end

  def test_the_public_surface_is_what_the_signatures_declare
    declared = File.read("#{ROOT}/sig/sortid.rbs").scan(/^  (?:class |module )?([A-Z]\w+)/).flatten
    assert_equal declared.sort, Sortid.constants.map(&:to_s).sort
    assert_equal %i[find find_damaged identify lease reseed scheme], Sortid.singleton_methods.sort
  end

  def test_the_signatures_cover_every_public_method
    [Sortid::Scheme, Sortid::Id].each do |type|
      body = File.read("#{ROOT}/sig/sortid.rbs")[/^  class #{type.name[/\w+\z/]}\b.*?^  end/m]
      defined = type.public_instance_methods(false).map(&:to_s) - %w[_dump encode_with]
      assert_equal defined.sort, body.scan(/def (\S+):/).flatten.sort
    end
  end

  def test_the_version_is_the_gems
    assert_equal Gem.loaded_specs.fetch("sortid").version.to_s, Sortid::VERSION
  end

  def test_a_live_id_holds_the_present_time_in_utc
    before = Time.now.floor(3)
    time = Sortid::UUID7.time(Sortid::UUID7.gen)
    assert_includes before..Time.now, time
    assert_predicate time, :utc?
  end

  def test_options_take_rubys_types
    expected = Sortid.scheme("druuid epoch=2024-01-01").spec
    [Time.utc(2024), Time.new(2024, 1, 1, 9, 0, 0, "+09:00"), Date.new(2024), DateTime.new(2024),
     "1704067200s"].each do |epoch|
      assert_equal expected,
                   Sortid.scheme("druuid", epoch: epoch).spec
    end
    assert_equal Sortid.scheme("snowflake worker=7 backfill=yes state=/a/b form=text").spec,
                 Sortid.scheme("snowflake worker=7", backfill: true, state: Pathname("/a/b"),
                                                     form: :text).spec
  end

  def test_an_option_that_is_nil_is_left_out
    assert_equal "snowflake", Sortid.scheme("snowflake", worker: nil).spec
  end

  def test_a_folder_named_none_is_a_folder
    assert_match %r{state=.*/none}, Sortid.scheme("ticket", state: Pathname("none")).spec
  end

  def test_an_options_value_cannot_add_options
    assert_code("spec") { Sortid.scheme("snowflake", worker: '1" datacenter="2') }
    assert_code("spec") { Sortid.scheme("snowflake", "worker=1 datacenter": 2) }
    assert_match(/\A["\\a]{21}\z/, Sortid.scheme("nanoid", alphabet: '"\\a').gen)
  end

  def test_each_form_is_made_as_it_is_read
    { "druuid" => %w[int text bytes base36 signed shifted], "ulid" => %w[int uuid text bytes],
      "ksuid" => %w[int bytes] }.each do |name, forms|
      forms.each do |form|
        scheme = Sortid.scheme(name, form: form)
        values = [scheme.at(UUID7_TIME), *scheme.many(600, at: UUID7_TIME)]
        assert_equal(values, values.map { |value| scheme.parse(value).value })
        assert_equal [1_645_557_742_000], scheme.unix_ms_many(values).uniq
      end
    end
  end

  def test_many_makes_the_count_asked_for
    [0, 1, 255, 256, 257, 5000].each do |count|
      assert_equal count, Sortid::ULID.many(count).uniq.size
    end
    assert_equal [255], Sortid.scheme("nanoid length=255").many(300).map(&:size).uniq
  end

  def test_times_are_floored_not_rounded
    just_before = UUID7_TIME - Rational(1, 10**12)
    assert_equal 1_645_557_741_999, Sortid::ULID.unix_ms(Sortid::ULID.at(just_before))
    before_unix = Time.at(Rational(-1, 10**9))
    id = Sortid::UUID6.min_for_time(before_unix)
    assert_equal [Time.at(Rational(-1, 10**7)), -1],
                 [Sortid::UUID6.time(id), Sortid::UUID6.unix_ms(id)]
  end

  def test_a_name_is_hashed_as_utf8_whatever_its_encoding
    scheme = Sortid.scheme("uuid5", namespace: :dns)
    assert_equal "2ed6657d-e927-568b-95e1-2665a8aea6a2", scheme.gen("www.example.com")
    ["é".encode("ISO-8859-1"), "é".encode("UTF-16LE"), "é".b].each do |name|
      assert_equal scheme.gen("é"), scheme.gen(name)
    end
  end

  def test_build_takes_a_time_for_the_timestamp
    assert_equal DRUUID, Sortid::DRUUID.build(timestamp: DRUUID_TIME, random: 3_868_069)
    assert_equal UUID7, Sortid::UUID7.build(**Sortid::UUID7.parse(UUID7).fields)
  end

  def test_unix_ms_many_reads_a_mixed_column
    column = [DRUUID, DRUUID.to_s, Sortid::DRUUID.parse(DRUUID), 0] * 2000
    assert_equal(([1_328_342_400_000] * 3).push(0) * 2000, Sortid::DRUUID.unix_ms_many(column))
    assert_empty Sortid::ULID.unix_ms_many([])
  end

  def test_unix_ms_many_gives_the_index_of_a_bad_element
    [-1, 2**63, 2**64, "x"].each do |bad|
      assert_code("invalid", "index 700:") { Sortid::SNOWFLAKE.unix_ms_many(([5] * 700) << bad) }
    end
    assert_code("invalid", "index 1:") do
      Sortid.scheme("druuid form=shifted").unix_ms_many([1, 2**63])
    end
    error = assert_raises(TypeError) { Sortid::DRUUID.unix_ms_many([DRUUID, nil]) }
    assert_includes error.message, "index 1:"
  end

  def test_identify_gives_ids_likeliest_first
    id = Sortid.identify(UUID7).first
    assert_equal ["uuid7", UUID7_TIME], [id.scheme, id.time]
    assert_includes Sortid.identify(DRUUID.to_s), Sortid::DRUUID.parse(DRUUID)
    assert_empty Sortid.identify("hello")
  end

  def test_ids_go_on_rising_after_a_reseed
    before = Sortid::ULID.gen
    assert_nil Sortid.reseed
    assert_operator Sortid::ULID.gen, :>, before
  end

  def test_a_scheme_is_frozen_and_survives_marshal
    scheme = Sortid.scheme("snowflake", worker: 7)
    assert_predicate scheme, :frozen?
    assert_same scheme, scheme.dup
    assert_equal "#<Sortid::Scheme snowflake worker=7>", Marshal.load(Marshal.dump(scheme)).inspect
  end

  def test_a_testing_scheme_repeats_for_a_seed
    first, again, other = [1, 1, 2].map { Sortid::Testing.scheme("ulid", UUID7_TIME, _1) }
    assert_equal first.many(5), again.many(5)
    refute_equal first.gen, other.gen
    Sortid::Testing.set_clock(first, UUID7_TIME + 60)
    assert_equal UUID7_TIME + 60, first.time(first.gen)
    assert_raises(TypeError) { Marshal.dump(first) }
    assert_raises(Sortid::Error) { Sortid::Testing.set_clock(Sortid::ULID, UUID7_TIME) }
  end

  def test_loading_and_reading_touch_no_state_and_start_no_thread
    Dir.mktmpdir do |folder|
      assert_equal "0", run_ruby(<<~RUBY, "SORTID_STATE_DIR" => "#{folder}/state")
        threads = Dir["/proc/self/task/*"].size
        require "sortid"
        Sortid.scheme("snowflake worker=1").time(5)
        print Dir["/proc/self/task/*"].size - threads
      RUBY
      assert_empty Dir.children(folder)
    end
  end
end
