# frozen_string_literal: true

require "securerandom"
require "sortid"
require_relative "measure"

STANDARD = "SecureRandom.uuid #{RUBY_VERSION}".freeze
BATCH = 1000
IDS = Sortid::DRUUID.many(BATCH).freeze
SNOWFLAKE = Sortid.scheme("snowflake worker=1")

Measure.compare("UUID4.gen", "Sortid::UUID4.gen", STANDARD, "SecureRandom.uuid", 12)
Measure.compare("UUID7.gen", "Sortid::UUID7.gen", STANDARD, "SecureRandom.uuid")
if ARGV.empty?
  require "bson"
  Measure.compare("OBJECTID.gen", "Sortid::OBJECTID.gen", "bson #{BSON::VERSION}",
                  "BSON::ObjectId.new.to_s", 4)
else
  objectid, = Measure.nanoseconds(Measure.loop_of("Sortid::OBJECTID.gen"))
  Measure.row("OBJECTID.gen", "ns", objectid, [ARGV[0], Float(ARGV[1])], 4)
end

[["ULID.many", "Sortid::ULID.many(BATCH)", "Array.new(BATCH) { Sortid::ULID.gen }", 1],
 ["DRUUID.many", "Sortid::DRUUID.many(BATCH)", "Array.new(BATCH) { Sortid::DRUUID.gen }", 1],
 ["DRUUID.unix_ms_many", "Sortid::DRUUID.unix_ms_many(IDS)",
  "IDS.map { |id| Sortid::DRUUID.unix_ms(id) }", 1]].each do |name, bulk, single, target|
  ours, singly = Measure.nanoseconds(Measure.loop_of(bulk), Measure.loop_of(single))
  Measure.row(name, "ns per id", ours / BATCH, ["single calls", singly / BATCH], target)
end

snowflake, = Measure.wall_nanoseconds(Measure.loop_of("SNOWFLAKE.gen"))
Measure.row("snowflake on a state file", "ns", snowflake, ["the format's limit", 1e6 / 4096], 0.9)

ulids = Measure.loop_of("Sortid::ULID.gen")
threaded = [1, 2, 8].map do |threads|
  ->(count) { Array.new(threads) { Thread.new { ulids.call(count / threads) } }.each(&:join) }
end
one, two, eight = Measure.wall_nanoseconds(*threaded)
{ "1 thread" => one, "2 threads" => two, "8 threads" => eight }.each do |threads, cost|
  Measure.row("ULID.gen, #{threads}", "ns", cost, ["1 thread", one], cost.equal?(one) ? "-" : 0.5)
end
