# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # The database compares two columns as they are stored. Where they spell an id differently, a
    # join or a subquery would find no rows, so it is refused.
    module Links
      class << self
        # Takes two Arel attributes, or ignores what it is given.
        def check(*columns)
          return unless columns.all? { |column| typed?(column) }

          key, other = columns.first.type_caster.is_a?(Type) ? columns : columns.reverse
          return if !key.type_caster.is_a?(Type) || key.type_caster.stored_like?(other.type_caster)

          refuse(key, other)
        end

        private

        def typed?(column)
          column.is_a?(Arel::Attributes::Attribute) &&
            column.relation.respond_to?(:able_to_type_cast?) && column.able_to_type_cast? &&
            column.type_caster.type
        end

        def refuse(key, other)
          storage = key.type_caster.storage
          raise SpecError, "#{name_of(other)} cannot be matched with #{name_of(key)}, which " \
                           "stores ids in another form; give both columns and their models " \
                           "#{storage.scheme.spec.inspect}, column_form: :#{storage.form}"
        end

        def name_of(column) = "#{column.relation.name}.#{column.name}"
      end

      # Every join and subquery that Rails builds passes through these.
      module Comparison
        def eq(other)
          Links.check(self, other) if other.is_a?(Arel::Attributes::Attribute)
          super
        end

        def in(other)
          Links.check(self, other.projections.first) if other.is_a?(Arel::SelectManager)
          super
        end
      end

      # A plain foreign key would cast the id to NULL or to another number. Text would keep it.
      module Association
        def check_validity!
          super
          return if @sortid_link_checked || polymorphic? || active_record.abstract_class?

          check_sortid_link
        end

        private

        def check_sortid_link
          if links_sortid_model?
            Array(join_primary_key).zip(Array(join_foreign_key)) do |theirs, ours|
              columns = [klass.arel_table[theirs], active_record.arel_table[ours]]
              Links.check(*columns) unless columns.any? { |column| keeps_any_id?(column) }
            end
          end
          @sortid_link_checked = true
        end

        def links_sortid_model?
          klass < ::ActiveRecord::Base && [klass, active_record].any?(Model::ColumnCheck)
        rescue NameError, ArgumentError # Rails reports a missing model when it needs one.
          false
        end

        def keeps_any_id?(column)
          type = column.type_caster
          !type.is_a?(Type) && %i[string text decimal].include?(type.type)
        end
      end
    end
  end
end
