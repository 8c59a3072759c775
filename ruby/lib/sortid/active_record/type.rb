# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # An attribute that the application sees in the spec's form, and the database in the column's.
    class Type < ActiveModel::Type::Value
      attr_reader :storage # :nodoc:

      # The type of a model's attribute, if it is one of these.
      def self.of(model, name) # :nodoc:
        type = model.type_for_attribute(name.to_s)
        type if type.is_a?(self)
      end

      def initialize(spec, column_form: nil)
        super()
        @storage = Storage.new(spec, column_form)
      end

      def scheme = storage.scheme
      def type = storage.integer? ? :integer : :string

      # Assigning what is not an id raises at once. A form's empty field is nil.
      def assert_valid_value(value)
        cast(value)
      end

      # In a query, what is not an id matches no row, as with Rails's own uuid type.
      def serialize(value)
        return unless scheme.valid?(value)

        stored = scheme.parse(value).to(storage.column_scheme)
        return ActiveModel::Type::Binary::Data.new(stored) if storage.binary?
        return stored unless storage.integer? && stored > Storage::BIGINT_MAX

        raise ActiveModel::RangeError, "#{stored} is out of range for a signed bigint"
      end

      def serializable?(value)
        serialize(value)
        true
      rescue ActiveModel::RangeError
        yield 1 if block_given? # Rails 7 asks on which side of the range it lies.
        false
      end

      def deserialize(value)
        return if value.nil?

        value = bytes_from(value) if storage.binary?
        storage.column_scheme.parse(value).to(scheme)
      end

      # Whether a column of another type would hold an id as this one's does.
      def stored_like?(other) # :nodoc:
        return true if other.is_a?(Type) && other.storage.form == storage.form

        stored = serialize(sample).to_s
        if other.is_a?(Type)
          stored == scheme.parse(sample).to(other.storage.column_scheme).to_s
        else
          stored == sample.to_s || stored == other.serialize(sample).to_s
        end
      rescue Error, ActiveModel::RangeError
        false
      end

      # Whether a plain type takes an id, rather than cast it to nil or to another number.
      def kept_by?(plain) # :nodoc:
        kept = plain.cast(sample)
        kept.is_a?(Numeric) ? kept.to_i.to_s == sample.to_s : !kept.nil?
      end

      # Whether another of these takes this one's values as the same ids; if +exact+, unchanged.
      def read_by?(other, exact:) # :nodoc:
        return true if other.storage.application_form == storage.application_form
        return false unless other.scheme.valid?(sample)

        id = other.scheme.parse(sample)
        exact ? id.value.to_s == sample.to_s : id.int == scheme.parse(sample).int
      end

      # Whether the application may give an id as it is stored.
      def reads_stored? # :nodoc:
        stored = scheme.parse(sample).to(storage.column_scheme)
        scheme.valid?(stored) && cast(stored) == sample
      end

      def ==(other)
        other.is_a?(Type) && specs == other.specs
      end
      alias eql? ==

      def hash = specs.hash

      protected

      def specs = [scheme.spec, storage.column_scheme.spec]

      private

      def sample = @sample ||= Label.id(scheme, "sample")

      def cast_value(value)
        scheme.parse(value).value unless value == ""
      end

      # PostgreSQL sends bytea as "\x" and hex digits, which is longer than the bytes can be.
      def bytes_from(value)
        bytes = value.to_s.b
        bytes.size > storage.width ? [bytes.delete_prefix("\\x")].pack("H*") : bytes
      end
    end
  end
end
