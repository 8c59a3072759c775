# frozen_string_literal: true

require_relative "../helper"
require "sortid/active_record"

wanted = ENV.fetch("SORTID_RAILS", "")
abort "this is not ActiveRecord #{wanted}" unless ActiveRecord::VERSION::STRING.start_with?(wanted)

ActiveRecord::Migration.verbose = false

# Gives a module of tests one class for each database.
module Databases
  SETTINGS = {
    "PostgreSQL" => ENV.fetch("SORTID_POSTGRESQL_URL"),
    "MariaDB" => ENV.fetch("SORTID_MARIADB_URL").sub(/\Amysql:/, "mysql2:"),
    "SQLite" => "sqlite3::memory:"
  }.freeze

  # A quick run has only the databases in +quick+, and tests/ruby/every-form has all.
  def self.each_runs(tests, quick: SETTINGS.keys)
    (ENV["SORTID_PAIRS"] == "all" ? SETTINGS.keys : quick).each do |database|
      suite = tests.const_set("On#{database}", Class.new(Minitest::Test))
      suite.include(tests, self)
      suite.define_method(:database) { database }
    end
  end

  def setup
    ActiveRecord::Base.establish_connection(SETTINGS.fetch(database))
  end

  def teardown
    forget_models
    connection.disable_referential_integrity do
      connection.tables.each { |table| connection.drop_table(table, force: :cascade) }
    end
  end

  def connection
    base = ActiveRecord::Base
    base.respond_to?(:lease_connection) ? base.lease_connection : base.connection
  end

  # A model with a constant, as associations need. It lasts until the test ends.
  def named_model(name, parent = ActiveRecord::Base, &)
    (@names ||= []) << name
    Object.const_set(name, Class.new(parent)).tap { _1.class_eval(&) if block_given? }
  end

  def forget_models
    @names&.each { |name| Object.send(:remove_const, name) }&.clear
    ActiveSupport::Dependencies::Reference.clear! if ActiveRecord::VERSION::MAJOR < 7
  end

  def model(table, &)
    Class.new(ActiveRecord::Base) do
      self.table_name = table
      define_singleton_method(:name) { table.classify }
      class_eval(&) if block_given?
    end
  end

  def model_with_table(spec, **options)
    connection.create_table(:orders, id: false) do |table|
      table.sortid :id, spec, primary_key: true, **options
      table.string :note
    end
    model("orders") { sortid_primary_key spec, **options }
  end

  def dumped_schema
    source = ActiveRecord::VERSION::STRING < "7.2" ? connection : connection.pool
    ActiveRecord::SchemaDumper.dump(source, StringIO.new).string
  end

  def column(table, name) = connection.columns(table).find { _1.name == name }
  def column_type(table, name) = column(table, name).sql_type.downcase
end
