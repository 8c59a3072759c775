# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Where Rails would pass a value to the database untouched, applications have written ids as
    # they are stored. This type takes those and the application's own.
    class EitherForm < ActiveModel::Type::Value
      YEAR = 365 * 86_400
      # Shorter than the time by which two readings of a 64-bit number differ.
      YEARS_BACK = 25
      YEARS_AHEAD = 5

      class << self
        # The application's value for an id in either form, or nil for what is neither.
        def read(storage, value)
          ids = readings(storage, value).values
          return ids.first&.value if ids.size < 2

          raise InvalidIdError, "#{value.inspect} could be an id of #{storage.scheme} or its " \
                                "stored form; pass what the scheme's parse returns for the id"
        end

        # The Ids that a value spells, under :application and :stored. Both, if neither is likelier.
        def readings(storage, value)
          value = value.to_s if value.is_a?(ActiveModel::Type::Binary::Data)
          scheme = storage.scheme
          ids = { application: scheme, stored: storage.column_scheme }
                .select { |_, reader| reader.valid?(value) }
                .transform_values { |reader| scheme.parse(reader.parse(value).to(scheme)) }
          ids.size < 2 ? ids : likelier(scheme, ids)
        end

        private

        def likelier(scheme, ids)
          return ids.slice(:application) if ids.values.uniq.one?

          labels = ids.select { |_, id| id.int < Label::NUMBERS }
          [labels, ids.select { |_, id| current?(scheme, id) }].find(&:one?) || ids
        end

        def current?(scheme, id)
          return (id.int - Native.scheme_info(scheme)[:offset]).between?(0, 2**62) unless id.unix_ms

          ((id.unix_ms / 1000) - Time.now.to_i).between?(-YEARS_BACK * YEAR, YEARS_AHEAD * YEAR)
        end
      end

      attr_reader :declared

      delegate :type, to: :declared

      # +plain+ is the database's own type, for values such as a bound that is no id.
      def initialize(declared, plain)
        super()
        @declared = declared
        @plain = plain
      end

      def serialize(value) = resolve(value).then { |type, read| type.serialize(read) }
      def cast(value) = resolve(value).then { |type, read| type.cast(read) }

      def serializable?(value, &)
        type, read = resolve(value)
        type.serializable?(read, &)
      end

      private

      def resolve(value)
        id = EitherForm.read(declared.storage, value)
        id ? [declared, id] : [@plain, value]
      end
    end
  end
end
