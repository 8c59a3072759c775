# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Rails reads a result's column by its name alone, so it would give posts.id the type, and the
    # prefix, of the queried model's own id. Prepended to Relation.
    module Namesakes
      QUALIFIED = /\A\s*(?:DISTINCT\s+)?(\w+)\.(\w+)\s*\z/i
      # Rails asks each plucked column for its type_caster first.
      Typed = Struct.new(:type_caster)

      private

      def type_cast_pluck_values(result, columns)
        parts = sortid_parts(columns, result.columns.size)
        types = parts.map { |part| sortid_namesake_type(part) }
        return super if types.none?

        super(result, parts.zip(types).map { |part, type| type ? Typed.new(type) : part })
      end

      # One String may name several columns.
      def sortid_parts(columns, count)
        parts = columns.flat_map { |column| column.is_a?(String) ? column.split(",") : [column] }
        parts.size == count ? parts : columns
      end

      # For the keys of a grouped calculation.
      def type_for(field) = sortid_namesake_type(field) || super

      # nil unless it is another table's column with the name of one of this model's ids.
      def sortid_namesake_type(field)
        other, name = sortid_table_and_name(field)
        return unless name && other != klass.table_name && Type.of(klass, name)

        other = Aliases.new(klass, clone.arel.join_sources).table_of(other) || other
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
