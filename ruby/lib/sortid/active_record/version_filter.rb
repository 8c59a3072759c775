# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Older keys, such as UUID v4s, lie scattered among the timed ones. This SQL leaves them out, by
    # testing each digit or byte of the column that holds a version or a variant.
    class VersionFilter
      def initialize(storage, column)
        @storage = storage
        @column = column
      end

      # nil without such digits. Rails would take a bare equality for a new record's attribute.
      def condition
        tests = constant_digits.map do |place, values|
          digit(place).in(values.chars.map { |one| quoted(one) })
        end
        Arel::Nodes::Grouping.new(Arel::Nodes::And.new(tests)) if tests.any?
      end

      private

      attr_reader :storage, :column

      def constant_digits
        Native.constant_digits(storage.column_scheme) or
          raise UnsupportedError, "a column of form #{storage.form} cannot tell the older keys " \
                                  "of #{storage.scheme} from timed ones; use column_form: :uuid"
      end

      def digit(place)
        text = storage.form == :uuid ? cast_to_text : column
        call("SUBSTR", text, call("LENGTH", text) - place, 1)
      end

      def quoted(digit)
        return Arel::Nodes.build_quoted(digit.encode("UTF-8")) unless storage.form == :bytes

        Arel::Nodes.build_quoted(ActiveModel::Type::Binary::Data.new(digit))
      end

      def cast_to_text = call("CAST", Arel::Nodes::As.new(column, Arel.sql("CHAR(36)")))
      def call(name, *arguments) = Arel::Nodes::NamedFunction.new(name, arguments)
    end
  end
end
