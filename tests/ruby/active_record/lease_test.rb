# frozen_string_literal: true

require_relative "helper"

# Each test is a program of its own, since a model's lease lasts until exit.
module ModelLeaseTests
  SPEC = "snowflake datacenter=lease worker=lease"

  def run_with_model(script)
    Dir.mktmpdir do |folder|
      url = database == "SQLite" ? "sqlite3:#{folder}/app" : Databases::SETTINGS.fetch(database)
      run_ruby(<<~RUBY)
        require "sortid/active_record"
        def new_model = Class.new(ActiveRecord::Base) do
          self.table_name = "events"
          sortid_primary_key #{SPEC.dump}, lease: true
          sortid_attribute :code, #{SPEC.dump}, generate: true, lease: true
        end
        Event = new_model
        ActiveRecord::Base.establish_connection(#{url.dump})
        db = Event.connection
        db.create_table(:events, id: false) do |t|
          t.sortid :id, #{SPEC.dump}, primary_key: true
          t.sortid :code, #{SPEC.dump}
        end
        def worker(id) = (id >> 12) & 1023
        #{script}
      RUBY
    end
  end

  def test_a_lease_outlasts_rollback_reloading_and_truncation_and_is_not_dumped
    assert_equal "[0, 0, 0, 1]\n[0, true, false, true]\n", run_with_model(<<~RUBY)
      workers = []
      Event.transaction do
        db.execute("INSERT INTO events (id) VALUES (1)")
        workers << worker(Event.create!.id)
        raise ActiveRecord::Rollback
      end
      rows = Event.count
      workers << worker(new_model.create!.code) << worker(Event.create!.id)
      db.truncate_tables(*db.tables)
      Process.wait(fork { p workers << worker(Event.sortid_lease.scheme.gen) })
      ActiveRecord::SchemaDumper.ignore_tables = ["other"]
      source = ActiveRecord::VERSION::STRING < "7.2" ? db : db.pool
      dump = ActiveRecord::SchemaDumper.dump(source, StringIO.new).string
      p [rows, dump.include?("events"), dump.include?("sortid_leases"),
         new_model.sortid_lease(:code).equal?(Event.sortid_lease)]
    RUBY
  end

  def test_bad_lease_options
    assert_code("spec", "no worker") { model("events") { sortid_primary_key "ulid", lease: true } }
    assert_raises(ArgumentError) { model("events") { sortid_primary_key SPEC, lease: "30s" } }
    assert_raises(ArgumentError) { model("events") { sortid_attribute :code, SPEC, lease: true } }
  end

  Databases.each_runs(self)
end
