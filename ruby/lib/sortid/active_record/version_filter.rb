# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Older keys, such as UUID v4s, lie scattered among the timed ones. This SQL leaves them out, by
    # testing each digit or byte of the column that holds a part of a constant field.
    class VersionFilter
      BYTES = (0..255).map { |byte| byte.chr.b.freeze }.freeze

      def initialize(storage, column)
        @storage = storage
        @column = column
        fields = Native.constant_fields(storage.scheme)
        @mask = fields.sum { |field| field[:mask] }
        @bits = fields.sum { |field| field[:value] << field[:shift] }
      end

      # nil without such a field. Rails would take a bare equality for a new record's attribute.
      def condition
        return if @mask.zero? || !digits_hold_bits?

        tests = places.each_with_index.filter_map do |place, rank|
          allowed = digits_at(rank)
          digit(place).in(allowed.map { |one| quoted(one) }) if allowed.size < alphabet.size
        end
        Arel::Nodes::Grouping.new(Arel::Nodes::And.new(tests))
      end

      private

      attr_reader :storage, :column

      def bytes? = storage.form == :bytes
      def info = Native.scheme_info(storage.column_scheme)
      def alphabet = @alphabet ||= bytes? ? BYTES : info[:alphabet].chars

      # In base 57 or 62 they do not, which matters only where there are older keys.
      def digits_hold_bits?
        return true if alphabet.size.nobits?(alphabet.size - 1)
        return false unless storage.scheme.spec.split.include?("accept=any")

        raise UnsupportedError, "a column of form #{storage.form} cannot tell the older keys of " \
                                "#{storage.scheme} from timed ones; use column_form: :uuid"
      end

      # How far each digit is from the end, lowest digit first. Prefixes vary, and dashes hold none.
      def places
        spelling = storage.column_scheme.min_for_time(info[:epoch]).chars.reverse
        spelling.each_index.select { |place| alphabet.include?(spelling[place]) }
      end

      def digits_at(rank)
        shift = rank * (alphabet.size - 1).bit_length
        mask, bits = [@mask, @bits].map { |number| (number >> shift) % alphabet.size }
        alphabet.select.with_index { |_, value| value & mask == bits }
      end

      def digit(place)
        text = storage.form == :uuid ? cast_to_text : column
        call("SUBSTR", text, call("LENGTH", text) - place, 1)
      end

      def quoted(digit)
        Arel::Nodes.build_quoted(bytes? ? ActiveModel::Type::Binary::Data.new(digit) : digit)
      end

      def cast_to_text = call("CAST", Arel::Nodes::As.new(column, Arel.sql("CHAR(36)")))
      def call(name, *arguments) = Arel::Nodes::NamedFunction.new(name, arguments)
    end
  end
end
