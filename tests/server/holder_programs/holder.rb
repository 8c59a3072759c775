# frozen_string_literal: true

# See ../holders.py.
require "sortid"
require "uri"

SPEC, URL, LEASE_TIME, BATCH = ARGV
MYSQL = URL.start_with?("mysql")
require MYSQL ? "mysql2" : "pg"
DRIVER_ERROR = MYSQL ? Mysql2::Error : PG::Error

def connect
  return PG.connect(URL) unless MYSQL

  where = URI(URL)
  Mysql2::Client.new(host: where.host, port: where.port, username: where.user,
                     database: where.path[1..])
end

def emit(words)
  $stdout.syswrite(words.pack("Q*"))
rescue Errno::EINTR
  retry
end

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

def make_ids(scheme)
  finish = now + 0.4
  while now < finish
    begin
      emit(scheme.many(Integer(BATCH)))
    rescue Sortid::StateError, Sortid::ClockError
      emit([0])
      sleep 0.02
    end
  end
end

def make_ids_and_roll_back(scheme)
  application = connect
  application.query("BEGIN")
  application.query("INSERT INTO orders VALUES (1)")
  make_ids(scheme)
  application.query("ROLLBACK")
  emit([1])
rescue DRIVER_ERROR
  make_ids(scheme)
ensure
  application&.close
end

signals = []
%w[TERM USR2].each { |name| trap(name) { signals << name } }
Sortid.lease(SPEC, URL, lease_time: LEASE_TIME) do |held|
  until signals.include?("TERM")
    make_ids_and_roll_back(held.scheme)
    next unless signals.delete("USR2")

    signals << "TERM" if fork
    make_ids(held.scheme)
  end
end
