# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Older keys, such as UUID v4s, lie scattered among the timed ones. This SQL leaves them out.
    class VersionFilter
      VERSIONS = { "uuid6" => 6, "uuid7" => 7, "typeid" => 7 }.freeze

      def initialize(storage, column)
        @storage = storage
        @column = column
        @version = VERSIONS[storage.format]
      end

      # nil if the ids are not UUIDs. Rails would take a bare equality for a new record's attribute.
      def condition = version && Arel::Nodes::Grouping.new(comparison)

      private

      attr_reader :storage, :column, :version

      def comparison
        return in_bytes if storage.form == :bytes

        storage.format == "typeid" && storage.form == :text ? in_base32 : in_hex
      end

      def in_bytes
        low, high = [0, 15].map do |rest|
          Arel::Nodes.build_quoted(ActiveModel::Type::Binary::Data.new(((version << 4) | rest).chr))
        end
        digit(column, 7).gteq(low).and(digit(column, 7).lteq(high))
      end

      # The digit holds the version and one more bit. Prefixes vary, so it is found from the end.
      def in_base32 = digit(column, call("LENGTH", column) - 15).in(%w[e f])

      def in_hex
        text = call("CAST", Arel::Nodes::As.new(column, Arel.sql("CHAR(36)")))
        digit(text, 15).eq(version.to_s)
      end

      def digit(text, position) = call("SUBSTR", text, position, 1)
      def call(name, *arguments) = Arel::Nodes::NamedFunction.new(name, arguments)
    end
  end
end
