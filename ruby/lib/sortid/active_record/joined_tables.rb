# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # In a condition on a table that is no association of the queried model, Rails takes the types
    # from the database. Ids would go unconverted, and match no row.
    module JoinedTables
      # Names, so that reloaded models are found.
      @model_names = {}

      class << self
        def note(model)
          @model_names[model.table_name] = model.name
        end

        def model_of(table, queried)
          model = (@model_names[table] || table.classify).safe_constantize
          model if model.is_a?(Model::ColumnCheck) && model.table_name == table &&
                   model.connection_specification_name == queried.connection_specification_name
        end
      end

      # For <tt>where(items: { order_id: id })</tt>.
      module Conditions
        def type_for_attribute(name)
          model = JoinedTables.model_of(table_name.to_s, @klass)
          (model && Type.of(model, name)) || super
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
