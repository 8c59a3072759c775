# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Gives conditions on a table's alias the id types of that table. Which table it is becomes
    # known only when the query is built, since a join may follow the condition.
    class Aliases
      # Prepended to Relation.
      module Query
        private

        def build_arel(*)
          arel = super
          return arel if arel.join_sources.empty?

          aliases = Aliases.new(klass, arel.join_sources)
          arel.constraints.map! { |condition| aliases.retype(condition) }
          arel
        end
      end

      def initialize(model, joins)
        @model = model
        @joins = joins
      end

      # Nodes are shared between relations, so one that changes is a copy.
      def retype(node)
        case node
        when Arel::Nodes::HomogeneousIn
          column = id_column(node.attribute)
          column ? node.class.new(node.values, column, node.type) : node
        when Arel::Nodes::And, Arel::Nodes::Or, Arel::Nodes::Grouping, Arel::Nodes::Not
          map_parts(node) { |part| retype(part) }
        when Arel::Nodes::Binary then retype_comparison(node)
        else node
        end
      end

      def table_of(name) = @joins.filter_map { |join| table_behind(name, join.left) }.first

      private

      def retype_comparison(node)
        column = id_column(node.left) or return node
        node.dup.tap { |copy| copy.right = rebind(node.right, column.type_caster) }
      end

      def rebind(node, type)
        case node
        when Arel::Nodes::And then map_parts(node) { |part| rebind(part, type) }
        when Arel::Nodes::BindParam then node.class.new(rebind(node.value, type))
        when ::ActiveRecord::Relation::QueryAttribute
          node.class.new(node.name, node.value_before_type_cast, type)
        else node
        end
      end

      def map_parts(node, &)
        parts = parts_of(node)
        changed = parts.map(&)
        return node if changed.zip(parts).all? { |new, old| new.equal?(old) }

        node.respond_to?(:children) ? node.class.new(changed) : node.class.new(*changed)
      end

      def parts_of(node)
        return node.children if node.respond_to?(:children)

        node.respond_to?(:expr) ? [node.expr] : [node.left, node.right]
      end

      # The same column with its id type, if it is one of an alias that Rails could not place.
      def id_column(column)
        return unless column.is_a?(Arel::Attributes::Attribute) && unplaced?(column.relation)

        name = column.relation.name
        table = table_of(name) or return
        types = ::ActiveRecord::TypeCaster::Connection.new(@model, table)
        typed = Arel::Table.new(name, type_caster: types)[column.name]
        typed if typed.type_caster.is_a?(EitherForm)
      end

      def unplaced?(table)
        table.is_a?(Arel::Table) &&
          table.send(:type_caster).is_a?(::ActiveRecord::TypeCaster::Connection)
      end

      def table_behind(name, source)
        case source
        when Arel::Nodes::TableAlias then source.table_name if source.name == name
        when Arel::Table then source.name if source.table_alias == name
        when String
          source.delete('"`')[/\bJOIN\s+([\w.]+)\s+(?:AS\s+)?#{Regexp.escape(name)}\b/i, 1]
        end
      end
    end
  end
end
