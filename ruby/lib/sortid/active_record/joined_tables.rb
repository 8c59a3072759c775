# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # In a condition on a table that is no association of the queried model, Rails takes the types
    # from the database. Ids would go unconverted, and match no row.
    module JoinedTables
      class << self
        # The Type that a model declares for a column, or else that of the key that it is named for.
        def type_of(column, queried)
          models(column.table, queried).each do |model|
            type = Type.of(model, column.name)
            return type if type
          end
          key = key_named(column.name, queried)
          key.type if key && column.holds_stored?(key)
        end

        private

        def key_named(name, queried)
          return unless name.end_with?("_id")

          models(name.delete_suffix("_id").pluralize, queried)
            .map { |model| LinkEnd.of(model, model.primary_key) }.find(&:declared?)
        end

        def models(table, queried)
          load_likely_models(table, queried)
          declaring_models.select do |model|
            model.table_name == table &&
              model.connection_specification_name == queried.connection_specification_name &&
              model.name.safe_constantize.equal?(model) # Not one that reloading has replaced.
          end
        end

        def declaring_models
          ::ActiveRecord::Base.descendants.grep(Model::ColumnCheck).select(&:name)
        end

        def load_likely_models(table, queried)
          names = [table.classify, table.sub("_", "/").classify]
          names << "#{queried.module_parent_name}::#{table.classify}" if queried.module_parent_name
          names.uniq.each(&:safe_constantize)
        end
      end

      # For <tt>where(items: { order_id: id })</tt>.
      module Conditions
        def type_for_attribute(name)
          plain = super
          return plain unless plain.type

          column = LinkEnd.new(@klass, table_name.to_s, name.to_s, plain)
          type = JoinedTables.type_of(column, @klass)
          type ? EitherForm.new(type, plain) : plain
        end
      end

      # For the join table of a :through association, which may have an alias.
      module Through
        private

        def apply_scope(scope, table, key, value)
          type = table[key].type_caster if scope.table != table && table.able_to_type_cast?
          return super unless type.is_a?(Type)

          bound = ::ActiveRecord::Relation::QueryAttribute.new(key.to_s, value, type)
          scope.where!(table[key].eq(Arel::Nodes::BindParam.new(bound)))
        end
      end
    end
  end
end
