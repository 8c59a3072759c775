# frozen_string_literal: true

require_relative "helper"

class UniquenessTest < Minitest::Test
  EACH = Integer(ENV.fetch("SORTID_IDS_EACH", "100000"))
  # The count is less only where the format itself allows too few ids a second.
  SORTABLE = %w[druuid ulid uuid6 uuid7 ksuid objectid xid pushid typeid tsid cuid]
             .to_h { [_1, EACH] }
             .merge("snowflake worker=1" => EACH, "discord worker=1 process=1" => EACH,
                    "instagram shard=1" => EACH, "sonyflake machine=1" => 8000).freeze

  SORTABLE.each do |spec, count|
    define_method("test_#{spec[/\w+/]}_rises_in_one_thread") do
      scheme = Sortid.scheme(spec)
      assert_increasing Array.new(count) { scheme.gen }, spec
    end

    define_method("test_#{spec[/\w+/]}_rises_and_never_repeats_in_four_threads") do
      lists = Array.new(4) do
        Thread.new do
          with_turns(Sortid.scheme(spec), count / 4)
        end
      end.map(&:value)
      lists.each { |list| assert_increasing list, spec }
      assert_increasing lists.flatten.sort!, spec
    end
  end

  [*SORTABLE.keys, "uuid1", "uuid4", "cuid2", "nanoid", "ticket"].each do |spec|
    # Druuids and TSIDs of two processes meet by chance, though never in a run.
    define_method("test_#{spec[/\w+/]}_is_not_replayed_by_a_forked_child") do
      scheme = Sortid.scheme(spec)
      first = scheme.gen
      children = Array.new(2) { in_child { scheme.many(1000) } }
      ids = [first, *scheme.many(1000), *children.flat_map(&:call)]
      assert_operator ids.size - ids.uniq.size, :<=, %w[druuid tsid].include?(spec) ? 100 : 0
    end
  end

  # With the time held still, only fresh randomness can keep the children apart.
  def test_forked_children_differ_at_one_instant
    %w[ulid uuid1 uuid6 uuid7 ksuid objectid xid pushid typeid cuid].each do |spec|
      scheme = Sortid.scheme(spec)
      scheme.at(UUID7_TIME)
      children = Array.new(2) { in_child { scheme.many(100, at: UUID7_TIME) } }
      ids = scheme.many(100, at: UUID7_TIME) + children.flat_map(&:call)
      assert_equal 300, ids.uniq.size, spec
    end
  end

  def test_a_fork_while_another_thread_waits_for_the_clock
    scheme = Sortid.scheme("sonyflake machine=2")
    busy = Thread.new { scheme.many(6000) }
    Thread.pass while busy.status == "run"
    ids = Array.new(5) { in_child { scheme.many(300) } }.flat_map(&:call) + busy.value
    assert_equal 7500, ids.uniq.size
  end

  private

  def with_turns(scheme, count)
    Array.new(count) do |index|
      Thread.pass if (index % 500).zero?
      scheme.gen
    end
  end
end
