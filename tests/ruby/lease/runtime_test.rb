# frozen_string_literal: true

require_relative "helper"

# Leases among Ruby's threads, signals, Ractors and processes.
class LeaseRuntimeTest < Minitest::Test
  include LeaseHelper

  def run_with_lease(script, store = POSTGRESQL.dump, lease_time: nil)
    run_ruby(<<~RUBY)
      require "sortid"
      require "pg"
      require "timeout"
      $stdout.sync = true
      held = Sortid.lease(#{spec.dump}, #{store}, lease_time: #{lease_time.inspect})
      #{script}
    RUBY
  end

  def test_it_starts_no_thread_before_the_first_id_and_leaves_none
    assert_equal "1 1", run_with_lease(<<~RUBY)
      print Thread.list.size, " "
      held.ready.close
      sleep 0.01 while Thread.list.any? { _1.name == "sortid lease" }
      print Thread.list.size
    RUBY
  end

  def test_a_lease_is_renewed_and_holds_no_connection_meanwhile
    url = "#{POSTGRESQL}?application_name=resting"
    first = hold(url, lease_time: 1).ready.status.ceiling
    eventually { @held.last.status.ceiling > first }
    sessions = "SELECT FROM pg_stat_activity WHERE application_name = 'resting'"
    eventually { postgresql(sessions).empty? }
  end

  def test_a_lease_that_nothing_refers_to_is_held
    assert_equal "Integer", run_with_lease(<<~RUBY)
      held = nil
      GC.start
      print Sortid.scheme(#{spec.dump}).gen.class
    RUBY
  end

  def test_threads_share_one_claim
    scheme = hold(POSTGRESQL).scheme
    ids = Array.new(8) { Thread.new { scheme.many(1000) } }.flat_map(&:value)
    assert_equal [8000, [0]], [ids.uniq.size, ids.map { worker_of(_1) }.uniq]
  end

  def test_a_reseed_takes_another_worker
    assert_equal "[0, 1]", run_with_lease(<<~RUBY)
      print Array.new(2) { held.scheme.parse(held.scheme.gen).fields[:worker].tap { Sortid.reseed } }
    RUBY
  end

  def test_a_daemon_takes_another_worker
    assert_equal "0 1", run_with_lease(<<~RUBY)
      print held.ready.status.fields[:worker], " "
      Process.daemon(true, true)
      print held.ready.status.fields[:worker]
    RUBY
  end

  def test_a_process_that_was_frozen_past_its_lease_renews_in_the_call
    assert_equal "true", run_with_lease(<<~RUBY, lease_time: 1)
      ceiling = held.ready.status.ceiling
      system("kill -STOP \#{$$}; sleep 1.2; kill -CONT \#{$$}")
      print held.scheme.time(held.scheme.gen).between?(ceiling, held.status.ceiling)
    RUBY
  end

  def test_a_signal_handler_can_make_ids_and_close
    assert_match(/\AInteger .*closed/, run_with_lease(<<~RUBY))
      trap("USR1") { print held.scheme.gen.class, " ", held.close, held.inspect }
      Process.kill("USR1", $$)
    RUBY
  end

  def test_ractors_get_an_error_before_ready_and_ids_after
    assert_match(/call ready.* Integer\z/, run_with_lease(<<~RUBY))
      def in_ractor(scheme) = Ractor.new(scheme) { |ids| ids.gen.class rescue $!.message }.take
      print in_ractor(held.scheme), " "
      held.ready
      Sortid.reseed
      print in_ractor(held.scheme)
    RUBY
  end

  def test_timeout_ctrl_c_and_exit_do_not_wait_for_a_silent_store
    with_silent_server do |server|
      store = "postgresql://127.0.0.1:#{server.addr[1]}/sortid".dump
      assert_equal "timeout interrupt", run_with_lease(<<~RUBY, store)
        Timeout.timeout(0.2) { held.scheme.gen } rescue print $!.is_a?(Timeout::Error) && "timeout "
        trap("INT", "DEFAULT")
        Thread.new { sleep 0.2; Process.kill("INT", $$) }
        begin held.scheme.many(2); rescue Interrupt; print "interrupt"; end
      RUBY
    end
  end

  def test_exit_gives_up_on_a_store_that_hangs
    store = "-> { $hangs ? sleep : PG.connect(#{POSTGRESQL.dump}) }"
    assert_equal "true", run_with_lease("held.ready; print $hangs = true", store)
  end
end
