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
      # No serial key gets this far.
      SERIALS = 2**48
      WARNED = Concurrent::Map.new

      class << self
        # The application's value for an id in either form, or nil for what is neither. A guess
        # gives a warning, unless it is the form that is +expected+.
        def read(storage, value, expected: nil)
          possible = possible_readings(storage, value)
          return possible.values.first&.value if possible.size < 2

          (form, id), other = likelier(storage.scheme, possible).to_a
          raise InvalidIdError, doubt(storage, value) if other

          warn_once(storage, value, form) unless form == expected
          id.value
        end

        # The Ids that a value spells, under :application and :stored. Both, if neither is likelier.
        def readings(storage, value)
          ids = possible_readings(storage, value)
          ids.size < 2 ? ids : likelier(storage.scheme, ids)
        end

        private

        def possible_readings(storage, value)
          value = value.to_s if value.is_a?(ActiveModel::Type::Binary::Data)
          scheme = storage.scheme
          { application: scheme, stored: storage.column_scheme }
            .select { |_, reader| reader.valid?(value) }
            .transform_values { |reader| scheme.parse(reader.parse(value).to(scheme)) }
            .uniq(&:last).to_h
        end

        def likelier(scheme, ids)
          serials = ids.select { |_, id| id.int < SERIALS }
          return serials if serials.one?

          current = ids.select { |_, id| current?(scheme, id) }
          # An old id in the lower half is also a stored bound that lies some years ahead.
          current.one? && !outgrown?(scheme, current[:application]) ? current : ids
        end

        def outgrown?(scheme, id)
          id&.unix_ms && id.int < 2**63 && scheme.parse(scheme.min_for_time(Time.now)).int >= 2**63
        end

        def doubt(storage, value)
          "#{value.inspect} could be an id of #{storage.scheme} or its stored form; " \
            "pass what the scheme's parse returns for the id"
        end

        def warn_once(storage, value, form)
          return if WARNED.put_if_absent([storage.scheme.spec, form], true)

          warn("sortid: #{doubt(storage, value)}. It is read in the #{form} form.")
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
