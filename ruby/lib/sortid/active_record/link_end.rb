# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # One of two columns that should hold the same ids. +model+ gives the connection.
    class LinkEnd
      SAMPLE_ROWS = 100

      attr_reader :model, :table, :name, :type

      def self.of(model, name)
        new(model, model.table_name, name.to_s, model.type_for_attribute(name.to_s))
      end

      # nil for anything but an Arel attribute of a real table.
      def self.from_arel(column)
        return unless column.is_a?(Arel::Attributes::Attribute)

        table = column.relation
        table = table.relation while table.is_a?(Arel::Nodes::TableAlias)
        return unless table.is_a?(Arel::Table) && table.able_to_type_cast?

        type = column.type_caster
        new(table.send(:type_caster).instance_variable_get(:@klass), table.name, column.name.to_s,
            type.is_a?(EitherForm) ? type.declared : type)
      end

      def initialize(model, table, name, type)
        @model = model
        @table = table
        @name = name
        @type = type
      end

      def declared? = type.is_a?(Type)
      def typed? = !type.type.nil?
      def to_s = "#{table}.#{name}"

      # Whether this plain column has the stored ids of +key+, and those are not the application's.
      def holds_stored?(key) = !key.type.stored_like?(type) && spelling(key) == :stored

      # How a plain column spells the ids of +key+: :stored, :application or :other, or nil
      # while it is empty. Its type cannot tell, so some rows are read, once.
      def spelling(key)
        return unless model

        known = model.instance_variable_get(:@sortid_spellings) ||
                model.instance_variable_set(:@sortid_spellings, Concurrent::Map.new)
        known[[table, name, key.table, key.type]] ||= spelling_of(key.type.storage, sample(key))
      end

      private

      def spelling_of(storage, values)
        return if values.empty?

        forms = values.map { |value| forms_of(storage, value) }
        %i[application stored].find { |form| forms.include?([form]) } || :other
      end

      def forms_of(storage, value)
        value = value.to_i if value.is_a?(Numeric)
        readings = EitherForm.readings(storage, value)
        id = readings[:application]
        # A scheme may read its stored form too.
        readings.one? && id && id.to(storage.column_scheme) == value ? [:stored] : readings.keys
      end

      def sample(key)
        model.connection_pool.with_connection do |connection|
          cache = connection.schema_cache
          next [] unless cache.data_source_exists?(table) && cache.columns_hash(table).key?(name)

          connection.select_all(sample_query(key), "SCHEMA").cast_values
        end
      end

      def sample_query(key)
        rows = Arel::Table.new(table)
        query = rows.project(rows[name]).where(rows[name].not_eq(nil)).take(SAMPLE_ROWS)
        kind = type_column(key) if key.model&.table_name == key.table
        kind ? query.where(rows[kind].eq(key.model.polymorphic_name)) : query
      end

      # In a polymorphic column, other models' ids could pass for stored ones.
      def type_column(key)
        links = model.reflect_on_all_associations.select(&:polymorphic?) +
                key.model.reflect_on_all_associations.select { |link| link.options[:as] }
        link = links.find { |candidate| candidate.foreign_key.to_s == name }
        link && (link.foreign_type || link.type)
      end
    end
  end
end
