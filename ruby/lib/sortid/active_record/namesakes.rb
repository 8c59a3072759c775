# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Rails reads a result's column by its name alone, so it would give posts.id the type, and the
    # prefix, of the queried model's own id. Prepended to Relation.
    module Namesakes
      QUALIFIED = /\A\s*(?:DISTINCT\s+)?(\w+)\.(\w+)\s*\z/i

      def pluck(*fields)
        types = fields.map { |field| sortid_namesake_type(field) }
        return super if types.none?

        renamed = fields.map.with_index do |field, index|
          next field unless types[index]

          column = field.is_a?(Arel::Attributes::Attribute) ? field : Arel.sql(field.to_s)
          column.as("sortid_#{index}")
        end
        super(*renamed).then { |rows| rows.map { |row| Namesakes.read(types, row) } }
      end

      def self.read(types, row)
        return types.first.deserialize(row) if types.size == 1

        row.zip(types).map { |value, type| type ? type.deserialize(value) : value }
      end

      private

      # For the keys of a grouped calculation.
      def type_for(field) = sortid_namesake_type(field) || super

      # nil unless it is another table's column with the name of one of this model's ids.
      def sortid_namesake_type(field)
        other, name = sortid_table_and_name(field)
        return unless name && other != klass.table_name && Type.of(klass, name)

        plain = ::ActiveRecord::TypeCaster::Connection.new(klass, other).type_for_attribute(name)
        return plain.declared if plain.is_a?(EitherForm)

        ActiveModel::Type.default_value if plain.type
      end

      def sortid_table_and_name(field)
        case field
        when Arel::Attributes::Attribute then [field.relation.name, field.name.to_s]
        when String, Symbol then QUALIFIED.match(field.to_s.delete('"`'))&.captures
        end
      end
    end
  end
end
