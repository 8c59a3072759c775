# frozen_string_literal: true

require "zlib"

module Sortid
  module ActiveRecord
    # The id that a fixture's label stands for, the same in every run.
    module Label
      # Rails keeps its own integer ids for labels below this.
      NUMBERS = (2**30) - 1
      START = Time.utc(2020)

      class << self
        def id(scheme, label)
          info = Native.scheme_info(scheme)
          checksum = Zlib.crc32(label.to_s)
          return read(scheme, "int", checksum % NUMBERS) if info[:bits].between?(1, 64)
          return unmade_uuid(scheme, checksum) if unmade_uuid?(info)
          return scheme.gen(label.to_s) if info[:traits].anybits?(Native::NAMED)

          Testing.scheme(scheme.spec, START + Rational(checksum, 1000), checksum).gen
        end

        private

        def unmade_uuid?(info)
          info[:name].start_with?("uuid") && info[:traits].nobits?(Native::GENERATES)
        end

        # For a scheme that only reads, such as uuid8, or uuid5 without a namespace.
        def unmade_uuid(scheme, number)
          version = Native.scheme_info(scheme)[:name][/\d/] || "8"
          read(scheme, "uuid", "00000000-0000-#{version}000-8000-#{format("%012x", number)}")
        end

        def read(scheme, form, value)
          Sortid.scheme(Native.spec_set(scheme, "form", form)).parse(value).to(scheme)
        end
      end
    end
  end
end
