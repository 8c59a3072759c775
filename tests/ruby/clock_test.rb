# frozen_string_literal: true

require_relative "helper"
require "druuid"

class ClockTest < Minitest::Test
  PAST = Time.utc(2021, 3, 4, 5, 6, 7)

  def use_clock(...) = Sortid::Testing.use_clock(...)
  def ulid_time = Sortid::ULID.time(Sortid::ULID.gen)

  def test_every_scheme_follows_the_clock_until_the_block_ends
    schemes = ["ulid", "uuid7", "ksuid", "snowflake worker=lease"].map { Sortid.scheme(_1) }
    [PAST, -> { PAST }].each do |clock|
      use_clock(clock) do
        times = schemes.flat_map { |ids| [ids.gen, *ids.many(3)].map { ids.time(_1) } }
        assert_equal [PAST], times.uniq
        assert_equal [PAST, PAST], [Druuid.gen, Druuid.min_for_time].map { Druuid.time(_1) }
      end
    end
    assert_operator ulid_time, :>, Time.utc(2025)
    assert_raises(Sortid::Error) { schemes.last.gen }
  end

  def test_a_proc_is_asked_at_each_call_and_the_latest_clock_counts
    now = PAST
    use_clock(-> { now }) do
      assert_equal PAST, ulid_time
      assert_equal PAST - 60, use_clock(PAST - 60) { ulid_time }
      now += 5
      assert_equal PAST + 5, ulid_time
    end
  end

  def test_only_a_seed_repeats_randomness
    ids = [1, 1, 2, nil, nil].map { |seed| use_clock(PAST, seed) { Sortid::UUID4.gen } }
    assert_equal([0, 0, 2, 3, 4], ids.map { ids.index(_1) })
  end

  def test_errors_reach_the_caller_and_end_the_clock
    assert_raises(IOError) { use_clock(-> { raise IOError }) { ulid_time } }
    assert_raises(TypeError) { use_clock(-> { 5 }) { ulid_time } }
    assert_raises(TypeError) { use_clock(nil) { ulid_time } }
    assert_raises(ArgumentError) { use_clock(PAST) }
    assert_code("range") { use_clock(PAST, -1) { ulid_time } }
    assert_operator ulid_time, :>, Time.utc(2025)
  end

  def test_the_documented_line_serves_timecop_and_travel_to
    line = File.read("#{ROOT}/docs/ruby.md", encoding: "UTF-8")[/^def run = .*/]
    assert_includes run_ruby(<<~RUBY), "1 runs, 4 assertions, 0 failures, 0 errors"
      %w[minitest/autorun timecop active_support active_support/time druuid
         active_support/testing/time_helpers].each { require _1 }
      class Steered < Minitest::Test
        include ActiveSupport::Testing::TimeHelpers
        #{line}
        def check(time)
          assert_equal time, Sortid::ULID.time(Sortid::ULID.gen)
          assert_equal time, Druuid.time(Druuid.gen)
        end

        def test_both
          Timecop.freeze(Time.utc(2022)) { check(Time.utc(2022)) }
          travel_to(Time.utc(2021)) { check(Time.utc(2021)) }
        end
      end
    RUBY
  end
end
