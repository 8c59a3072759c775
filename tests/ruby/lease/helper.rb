# frozen_string_literal: true

require_relative "../helper"
require "json"
require "mysql2"
require "pg"
require "socket"
require "sqlite3"
require "timeout"

# Gives each test ids of its own, by an epoch of its own, and closes its leases.
module LeaseHelper
  POSTGRESQL = ENV.fetch("SORTID_POSTGRESQL_URL")
  MARIADB = ENV.fetch("SORTID_MARIADB_URL")
  EPOCHS = (0..).lazy.map { |index| (Time.utc(2020) + index).strftime("%FT%TZ") }

  def spec(fields = "datacenter=lease worker=lease")
    "snowflake #{fields} epoch=#{@epoch ||= EPOCHS.next}"
  end

  def hold(store, fields = "datacenter=lease worker=lease", **options)
    Sortid.lease(spec(fields), store, **options).tap { (@held ||= []) << _1 }
  end

  def teardown = @held&.each(&:close)
  def worker_of(id) = (id >> 12) & 1023

  def open_mariadb
    Mysql2::Client.new(socket: ENV.fetch("MYSQL_UNIX_PORT"), username: "root", database: "sortid")
  end

  def postgresql(sql) = PG.connect(POSTGRESQL) { _1.exec(sql).values }

  def eventually
    deadline = Time.now + 20
    sleep 0.02 until (result = yield) || Time.now > deadline
    assert result, "it never came true"
    result
  end

  # Yields a server that accepts connections and never answers.
  def with_silent_server(&) = TCPServer.open("127.0.0.1", 0, &)
end
