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
          return scheme.gen(label.to_s) if info[:traits].anybits?(Native::NAMED)
          return numbered(scheme, checksum % NUMBERS) if info[:bits].between?(1, 64)

          Testing.scheme(scheme.spec, START + Rational(checksum, 1000), checksum).gen
        end

        private

        def numbered(scheme, number)
          Sortid.scheme(Native.spec_set(scheme, "form", "int")).parse(number).to(scheme)
        end
      end
    end
  end
end
