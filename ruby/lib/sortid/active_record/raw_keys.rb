# frozen_string_literal: true

require "delegate"

module Sortid
  module ActiveRecord
    # In these places Rails reads keys from the database and queries by them, without their type.
    module RawKeys
      def self.install
        ::ActiveRecord::Relation.prepend(Grouped)
        if ::ActiveRecord::VERSION::MAJOR < 7
          ::ActiveRecord::Relation.prepend(LimitedIds)
        else
          ::ActiveRecord::ConnectionAdapters::AbstractAdapter.prepend(LimitedRelation)
        end
      end

      def self.read(model, name, values)
        type = Type.of(model, name)
        type ? values.map { |value| type.deserialize(value) } : values
      end

      # For +eager_load+ with a limit, in ActiveRecord 6.1.
      module LimitedIds
        private

        def limited_ids_for(*) = RawKeys.read(klass, primary_key, super)
      end

      # The same in later versions.
      module LimitedRelation
        def distinct_relation_for_primary_key(relation)
          return super if Array(relation.primary_key).none? { |name| Type.of(relation.klass, name) }

          super(Reading.new(relation))
          relation
        end
      end

      # A relation that is given its keys as they are stored.
      class Reading < SimpleDelegator
        def where!(keys)
          super(keys.to_h { |name, values| [name, RawKeys.read(klass, name, values)] })
        end
      end

      # For <tt>group(:order).count</tt>, whose keys are records.
      module Grouped
        private

        def execute_grouped_calculation(*arguments)
          link = sortid_grouping or return super
          owners = link.klass.base_class
          Links.check_copy(klass, link.foreign_key, owners, owners.primary_key)
          by_key = clone.tap { |relation| relation.group_values = [table[link.foreign_key]] }
          by_key.send(:execute_grouped_calculation, *arguments).then do |results|
            records = owners.where(owners.primary_key => results.keys).index_by(&:id)
            results.transform_keys { |key| records[key] }
          end
        end

        def sortid_grouping
          name, other = group_values.uniq
          return if other || !name.respond_to?(:to_sym)

          link = klass._reflect_on_association(name)
          return if !link&.belongs_to? || link.polymorphic?

          link if Type.of(link.klass, link.klass.primary_key)
        end
      end
    end
  end
end
