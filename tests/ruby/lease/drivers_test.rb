# frozen_string_literal: true

require_relative "helper"
require_relative "../doc_examples"

# What must hold on every driver.
module DriverTests
  include LeaseHelper

  def records(since)
    connection = connect
    sql = "SELECT record FROM sortid_leases"
    rows = SQLite3::Database === connection ? connection.execute(sql) : connection.query(sql)
    rows.flat_map { |row| Hash === row ? row.values : row }
        .map { JSON.parse(_1) }.select { _1["floor"] >= since }
  ensure
    connection.close
  end

  def holders_since(time) = records((time.to_r * 1000).floor).map { _1["holder"] }

  def test_a_lease_from_first_id_to_close
    start = Time.now
    held = hold(url)
    assert_equal({ fields: {}, ceiling: nil, error: nil }, held.status.to_h)
    ids = [held.scheme.gen, *Sortid.scheme(spec).many(5000)]
    assert_increasing ids
    assert_equal({ datacenter: 0, worker: 0 }, held.status.fields)
    assert_includes (start + 29)..(Time.now + 30), held.status.ceiling
    assert_match %r{/#{Process.pid}/}, holders_since(start).join
    held.close
    assert_equal [""], holders_since(start)
    assert_code("state", "closed") { held.scheme.gen }
    assert_code("state", "closed") { held.ready(timeout: 60) }
  end

  def test_a_proc_is_called_at_the_first_id_and_a_block_closes
    calls = 0
    scheme = Sortid.lease(spec, -> { connect.tap { calls += 1 } }) do |held|
      assert_equal 0, calls
      assert_equal 0, worker_of(held.scheme.gen)
      assert_equal 1, calls
      held.scheme
    end
    assert_code("state", "closed") { scheme.gen }
  end

  def test_forked_children_take_other_workers
    scheme = hold(url).ready.scheme
    workers = Array.new(3) { in_child { worker_of(scheme.gen) } }.map(&:call)
    assert_equal 4, [*workers, worker_of(scheme.gen)].uniq.size
  end

  def test_a_child_that_exits_in_the_middle_of_a_round_leaves_the_connection_alone
    assert_equal "0 nil", run_ruby(<<~RUBY)
      require "sortid"
      require "#{gem_name}"
      asked = Queue.new
      forked = Queue.new
      pause = Module.new do
        %i[async_exec query execute].each do |name|
          define_method(name) { |*all| (asked << 1) && forked.pop && super(*all) }
        end
      end
      #{connect.tap(&:close).class}.prepend(pause)
      held = Sortid.lease(#{spec.dump}, #{url.dump})
      claim = Thread.new { held.ready }
      asked.pop
      Process.wait(fork { GC.start })
      failures = []
      Sortid.const_get(:Native).singleton_class.prepend(Module.new do
        define_method(:lease_fail) { |*all| (failures << all.last) && super(*all) }
      end)
      100.times { forked << 1 }
      claim.join
      print held.status.fields[:worker], " ", failures.first.inspect
    RUBY
  end

  def test_a_fixed_worker_is_guarded
    scheme = hold(url, "datacenter=1 worker=7").ready.scheme
    error = in_child { assert_code("state") { scheme.gen }.message }.call
    assert_match %r{fixed worker is leased to .*/#{Process.pid}/}, error
  end

  def test_a_connection_in_a_transaction_is_refused
    held = hold(-> { connect.tap { _1.query("BEGIN").to_a } })
    assert_match(/transaction/i, assert_code("state") { held.scheme.gen }.message)
  end

  def test_the_worker_outlasts_at_exit_blocks_and_is_then_given_back
    start = Time.now
    assert_equal "Integer", run_ruby(<<~RUBY)
      at_exit { print $held.scheme.gen.class }
      require "sortid"
      $held = Sortid.lease(#{spec.dump}, #{url.dump})
      Thread.handle_interrupt(Object => :never) { $held.ready }
    RUBY
    assert_equal [""], holders_since(start)
  end

  def test_the_examples_of_the_docs
    script = "require 'sortid'\n#{DocExamples.script("ruby", database: true)}\nprint 'done'"
    assert_equal "done", run_ruby(script, "DATABASE_URL" => url)
  end
end

class PostgreSQLLeaseTest < Minitest::Test
  include DriverTests

  def url = POSTGRESQL
  def gem_name = "pg"
  def connect = PG.connect(url)
end

class MariaDBLeaseTest < Minitest::Test
  include DriverTests

  def url = MARIADB
  def gem_name = "mysql2"
  def connect = open_mariadb
end

class SQLiteLeaseTest < Minitest::Test
  include DriverTests

  def setup = @folder = Dir.mktmpdir
  def teardown = super.then { FileUtils.remove_entry(@folder) }
  def url = "sqlite:///#{@folder}/my%20leases"
  def gem_name = "sqlite3"
  def connect = SQLite3::Database.new("#{@folder}/my leases")

  def test_a_relative_path_is_fixed_at_once
    Dir.chdir(@folder) { hold("sqlite:///here") }.ready
    assert_path_exists "#{@folder}/here"
  end

  def test_a_locked_file_is_named_and_waited_for
    held = hold(url, lease_time: 1)
    locker = connect.tap { _1.execute("BEGIN EXCLUSIVE") }
    assert_code("state") { held.ready(timeout: 0) }
    waiter = Thread.new { held.scheme.gen }
    assert_match(/locked|in time/, eventually { held.status.error }.message)
    locker.close
    assert held.scheme.valid?(waiter.value)
  end

  def test_a_full_file_is_named
    held = hold(-> { connect.tap { _1.execute("PRAGMA max_page_count = 1") } })
    assert_code("state", "full") { held.scheme.gen }
  end
end
