# frozen_string_literal: true

require_relative "helper"
require "timeout"

# The extension among Ruby's own machinery: Ractors, the collector and signals.
class RuntimeTest < Minitest::Test
  # Four ids, and then nothing until the next hour.
  SLOW = "snowflake layout=timestamp:41,worker:5,sequence:2 tick=3600s worker=1 state=none"

  def test_ractors_share_schemes_and_never_repeat
    assert_equal "[400000, 400000, 400000, true]\n", run_ruby(<<~RUBY)
      require "druuid"
      shared = Sortid.scheme("snowflake worker=3")
      ractors = Array.new(4) do
        Ractor.new(shared) do |snowflake|
          Array.new(100_000) { [Sortid::ULID.gen, snowflake.gen, Druuid.gen] }.transpose
        end
      end
      lists = ractors.map { |ractor| ractor.respond_to?(:value) ? ractor.value : ractor.take }
      p lists.transpose.map { _1.flatten.uniq.size } << lists.flatten(1).all? { _1 == _1.sort }
    RUBY
  end

  def test_cold_calls_and_errors_work_in_a_ractor
    assert_equal "#{DRUUID + 1} 3868069 uuid7 invalid 0 1328342400 true 26\n", run_ruby(<<~RUBY)
      require "druuid"
      Druuid.epoch = 1
      ractor = Ractor.new(Sortid::DRUUID.parse(#{DRUUID})) do |id|
        [id.next, Marshal.load(Marshal.dump(id)).fields[:random],
         Sortid.identify("#{UUID7}").first.scheme, (Sortid::ULID.parse("x") rescue $!.code),
         Sortid.scheme("druuid", epoch: id.time).min_for_time(id.time),
         Druuid.time(Druuid.gen(id.time)).to_i, Ractor.shareable?(id) && Druuid.gen.positive?,
         Sortid::Testing.scheme("ulid", id.time, 1).gen.size].join(" ")
      end
      puts ractor.respond_to?(:value) ? ractor.value : ractor.take
    RUBY
  end

  def test_objects_survive_compaction
    assert_equal "[[#{DRUUID}, 3868069], [\"uuid7\"], true, \"invalid\"]\n", run_ruby(<<~RUBY)
      require "druuid"
      Druuid.epoch = 5
      Druuid.gen
      ids = Array.new(2000) { Sortid.scheme("druuid").parse(#{DRUUID}) }
      matches = Array.new(2000) { Sortid.identify("#{UUID7}").first }
      room = RUBY_VERSION < "3.2" ? :double_heap : :expand_heap
      GC.verify_compaction_references(room => true, toward: :empty)
      p [ids.flat_map { [_1.next.prev.value, _1.fields[:random]] }.uniq, matches.map(&:scheme).uniq,
         (Druuid.time(Druuid.gen) - Time.now).abs < 60, (Sortid::ULID.parse("x") rescue $!.code)]
    RUBY
  end

  def test_calls_survive_a_collection_at_every_allocation
    assert_equal "[#{DRUUID}, 3, [1645557742000], \"uuid7\"]\n", run_ruby(<<~RUBY)
      require "sortid"
      GC.start # Ruby 3.1 can crash by itself if compaction is turned on during a collection
      GC.auto_compact = true
      GC.stress = 1
      found = [Sortid.scheme("druuid form=text").parse("#{DRUUID}").next.prev.to("druuid"),
               Sortid.scheme("ulid").many(3).uniq.size,
               Sortid::UUID7.unix_ms_many(["#{UUID7}".encode("UTF-16LE")]),
               Sortid.identify("#{UUID7}").first.scheme]
      GC.stress = false
      p found
    RUBY
  end

  def test_ctrl_c_interrupts_a_wait_for_the_clock
    ["loop { scheme.gen }", "scheme.many(100)"].each do |call|
      assert_equal "interrupted", run_ruby(<<~RUBY)
        require "sortid"
        trap("INT", "DEFAULT")
        scheme = Sortid.scheme("#{SLOW}")
        main = Thread.current
        Thread.new do
          Thread.pass until main.status == "sleep"
          Process.kill("INT", Process.pid)
          sleep 60
          exit!(1)
        end
        begin; #{call}; rescue Interrupt; print "interrupted"; end
      RUBY
    end
  end

  def test_other_threads_run_during_a_wait_and_can_end_it
    waiter = Thread.new { Sortid.scheme(SLOW).many(100) }
    Thread.pass while waiter.status == "run"
    assert_equal 26, Sortid::ULID.gen.size
    assert_predicate waiter, :alive?
    assert_same waiter, waiter.kill.join(60)
  end

  def test_a_locked_state_file_gives_an_error_not_a_hang
    Dir.mktmpdir do |folder|
      run_ruby("require 'sortid'; Sortid.scheme('ticket', state: #{folder.inspect}).gen")
      File.open(File.join(folder, Dir.children(folder).first)) do |held|
        held.flock(File::LOCK_EX)
        Timeout.timeout(60) { assert_code("state") { Sortid.scheme("ticket", state: folder).gen } }
      end
    end
  end
end
