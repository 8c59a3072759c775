# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Rails's own +in_order_of+ serializes each value twice, and so would find no converted id.
    module InOrderOf
      def in_order_of(column, values, **options)
        type = Type.of(klass, column)
        return super if type.nil? || values.empty?

        ids = InOrderOf.storable(type, values)
        ordered = ids.empty? ? all : order(InOrderOf.places(table[column], ids).asc)
        options.fetch(:filter, true) ? ordered.where(column => ids) : ordered
      end

      def self.storable(type, values)
        values.select { |id| id.nil? || (type.serializable?(id) && type.serialize(id)) }
      end

      def self.places(attribute, ids)
        places = Arel::Nodes::Case.new
        ids.each_with_index { |id, place| places.when(attribute.eq(id)).then(place) }
        places.else(ids.size)
      end
    end
  end
end
