# frozen_string_literal: true

require_relative "helper"

class LeaseFaultsTest < Minitest::Test
  include LeaseHelper

  def test_ids_end_at_the_ceiling_while_the_store_is_away_and_then_go_on
    options = {}
    held = hold(-> { PG.connect(POSTGRESQL, **options) }, lease_time: "1s").ready
    options = { options: "-c default_transaction_read_only=on" }
    eventually { held.status.error }
    ceiling = held.status.ceiling
    last = nil
    assert_code("state", "read-only") { loop { sleep 0.01 if (last = held.scheme.gen) } }
    assert_operator held.scheme.time(last), :<, ceiling
    options = { host: Dir.tmpdir, port: 1 }
    eventually { held.status.error.message.include?("No such file") }
    options = {}
    assert_operator held.ready(timeout: 20).scheme.gen, :>, last
    assert_nil held.status.error
  end

  def test_a_slow_statement_is_dropped_on_each_driver
    holders = [POSTGRESQL, MARIADB].map do |url|
      slow = url == POSTGRESQL ? "SELECT pg_sleep(3)" : "SELECT SLEEP(3)"
      calls = 0
      hold(lambda do
        connection = url == POSTGRESQL ? PG.connect(url) : open_mariadb
        next connection if (calls += 1) > 1

        %i[async_exec query].each do |name|
          connection.define_singleton_method(name) { |*| super(slow) }
        end
        connection
      end, lease_time: 1)
    end
    waiters = holders.map { |held| Thread.new { held.ready } }
    errors = holders.map { |held| Thread.new { eventually { held.status.error } } }.map(&:value)
    errors.each { assert_includes _1.message, "did not answer in time" }
    waiters.each { assert_nil _1.value.status.error }
  end

  def test_an_attempt_to_connect_that_times_out_leaves_no_socket
    GC.disable
    with_silent_server do |server|
      held = hold("postgresql://127.0.0.1:#{server.addr[1]}/d?connect_timeout=1&sslmode=disable")
      assert_code("state") { held.ready(timeout: 0.05) }
      assert_includes Timeout.timeout(20) { server.accept.read }, "database"
      server.close
    end
  ensure
    GC.enable
  end

  def test_a_write_with_a_warning_grants_nothing
    Sortid.lease(spec, POSTGRESQL, &:ready)
    postgresql(<<~SQL)
      CREATE FUNCTION grumble() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN RAISE WARNING ''not replicated''; RETURN NEW; END';
      CREATE TRIGGER grumble BEFORE INSERT OR UPDATE ON sortid_leases
        FOR EACH ROW EXECUTE FUNCTION grumble()
    SQL
    assert_code("state", "not replicated") { hold(POSTGRESQL).scheme.gen }
  ensure
    postgresql("SET client_min_messages = error; DROP FUNCTION grumble CASCADE")
  end

  def test_a_read_only_mariadb_is_refused
    Sortid.lease(spec, MARIADB, &:ready)
    open_mariadb.query("SET GLOBAL read_only = 1")
    assert_code("state", "read-only") { hold(MARIADB).scheme.gen }
  ensure
    open_mariadb.query("SET GLOBAL read_only = 0")
  end

  def test_no_free_worker
    32.times { hold(POSTGRESQL, "datacenter=1 worker=lease").ready }
    assert_code("state", "all 32") { hold(POSTGRESQL, "datacenter=1 worker=lease").scheme.gen }
  end

  def test_a_clock_beyond_max_drift
    held = hold(-> { open_mariadb.tap { _1.query("SET timestamp = UNIX_TIMESTAMP() + 3600") } })
    assert_code("clock", "behind") { held.scheme.gen }
    assert_instance_of Sortid::ClockError, held.status.error
  end

  def test_no_password_is_shown
    ["postgresql://nobody:hunter2@127.0.0.1:#{ENV.fetch("PGPORT")}/sortid",
     MARIADB.sub("root", "nobody:hunter2"), "#{POSTGRESQL}?password=x&hunter2",
     "postgresql://u:hunter2/x@127.0.0.1/d", "postgresql://u:x@hunter2@127.0.0.1/d",
     "postgresql://u:hunter2%zz@127.0.0.1/d", "postgresql://u:hunter2/d", "u:hunter2@h",
     "mysql://u:hunter2?@127.0.0.1/d", "#{MARIADB}?hunter2", "sqlite://u:hunter2@h/d",
     -> { PG.connect("postgresql://u:hunter2@[::1/d") },
     -> { raise 'bad {:password=>"a hunter2"}' }].each do |store|
      held = nil
      error = assert_raises(Sortid::Error) { (held = hold(store)).scheme.gen }
      refute_includes [error.message, error.cause, held, held&.status].inspect, "hunter2"
    end
  end

  def test_bad_arguments
    [0, 0.5, "0s", 1e30].each do |time|
      assert_code("spec", "from 1 s") { hold(POSTGRESQL, lease_time: time) }
    end
    [-1, Float::NAN].each { |time| assert_code("range") { hold(POSTGRESQL, lease_time: time) } }
    assert_code("invalid") { hold(POSTGRESQL, lease_time: "soon") }
    assert_raises(TypeError) { hold(POSTGRESQL, lease_time: :long) }
    assert_raises(TypeError) { hold(nil) }
    assert_raises(TypeError) { hold(POSTGRESQL).ready(timeout: "1s") }
    assert_code("spec", "no worker number") { Sortid.lease("ulid", POSTGRESQL) }
    assert_code("spec", "must name a file") { hold("sqlite:///:memory:") }
    assert_code("spec", "PostgreSQL only") { hold(MARIADB, schema: "ids") }
    assert_code("state", "PostgreSQL only") { hold(-> { open_mariadb }, schema: "ids").ready }
    assert_code("state", "gave Integer") { hold(-> { 1 }).ready }
    assert_code("state", "in memory") { hold(-> { SQLite3::Database.new(":memory:") }).ready }
  end

  def test_a_missing_driver_is_named
    assert_includes run_ruby(<<~RUBY), "needs the mysql2 gem"
      require "sortid"
      def Object.require(name) = name == "mysql2" ? raise(LoadError) : super
      Sortid.lease(#{spec.dump}, #{MARIADB.dump}) rescue print $!.message
    RUBY
  end

  def test_the_schema_option
    postgresql("CREATE DATABASE other")
    url = POSTGRESQL.sub(/sortid\z/, "other")
    PG.connect(url) do |connection|
      connection.exec('CREATE SCHEMA "My ids"')
      Sortid.lease(spec, url, schema: "My ids", &:ready)
      assert_equal 1, connection.exec('TABLE "My ids".sortid_leases').ntuples
    end
  end
end
