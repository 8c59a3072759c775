# frozen_string_literal: true

require "druuid"
require "securerandom"
require_relative "measure"

# Druuid in plain Ruby: no order and no guard against duplicates. Like the druuid gem, it reads a
# time through a Float and then adds the epoch to that Time.
module PlainDruuid
  class << self
    attr_accessor :epoch

    def gen(time = Time.now, offset = epoch)
      (((time.to_f - offset.to_i) * 1000.0).round << 23) | SecureRandom.random_number(1 << 23)
    end

    def time(id, offset = epoch)
      Time.at((id >> 23) / 1000.0) + offset.to_i
    end
  end
end

PLAIN = "plain Ruby #{RUBY_VERSION}".freeze
# Fixed, since the baseline costs less for the few milliseconds that a Float holds exactly.
ID = Druuid.gen(Time.utc(2025, 1, 1, 0, 0, 0.123r))

gen_target = RUBY_VERSION >= "4" ? 8 : 4
Measure.compare("Druuid.gen", "Druuid.gen", PLAIN, "PlainDruuid.gen", gen_target)
Measure.compare("Druuid.time", "Druuid.time(ID)", PLAIN, "PlainDruuid.time(ID)", 8)
Druuid.epoch = PlainDruuid.epoch = Time.utc(2024)
Measure.compare("Druuid.gen with an epoch", "Druuid.gen", PLAIN, "PlainDruuid.gen")
