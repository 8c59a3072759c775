# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Refuses a use of two linked columns that would lose an id or silently find no rows. The
    # database compares ids as they are stored, while Rails copies them as the application has them.
    module Links
      def self.install
        Arel::Attributes::Attribute.prepend(Comparison)
        ::ActiveRecord::Associations::AssociationScope.prepend(Reader)
        ::ActiveRecord::Associations::Preloader::Association.prepend(Preloader)
        ::ActiveRecord::Associations::HasManyAssociation.prepend(OwnerWriter)
        ::ActiveRecord::Associations::HasOneAssociation.prepend(OwnerWriter)
        ::ActiveRecord::Associations::BelongsToAssociation.prepend(TargetWriter)
        ::ActiveRecord::PredicateBuilder::AssociationQueryValue.prepend(Condition)
        ::ActiveRecord::PredicateBuilder::PolymorphicArrayValue.prepend(Condition)
      end

      class << self
        # For a join or a subquery. Takes two Arel attributes, or ignores what it is given.
        def check_comparison(*columns)
          key, other = key_first(*columns.map { |column| LinkEnd.from_arel(column) })
          return if key.nil? || key.type.stored_like?(other.type)
          return if !other.declared? && [nil, :stored].include?(other.spelling(key))

          refuse(key, other)
        end

        # For values of one model's columns that are written to another's, or looked up there.
        def check_copy(...)
          ends = bad_copy(...)
          refuse(*ends) if ends
        end

        # The two ends of such a copy, if it would go wrong. With +exact+, Rails also matches the
        # values up in Ruby.
        def bad_copy(source, source_names, target, target_names, exact: false)
          Array(source_names).zip(Array(target_names)).filter_map do |from_name, to_name|
            from = LinkEnd.of(source, from_name)
            to = LinkEnd.of(target, to_name)
            ends = key_first(from, to)
            ends if ends && !copies?(from, to, exact)
          end.first
        end

        private

        def key_first(*ends)
          return unless ends.all? && ends.any?(&:declared?) && ends.all?(&:typed?)

          ends.first.declared? ? ends : ends.reverse
        end

        def copies?(from, to, exact)
          return from.type.kept_by?(to.type) && !to.holds_stored?(from) unless to.declared?
          return from.type.read_by?(to.type, exact: exact) if from.declared?

          !from.holds_stored?(to) || (!exact && to.type.reads_stored?)
        end

        def refuse(key, other)
          storage = key.type.storage
          raise SpecError, "#{other} cannot be matched with #{key}, which has ids in another " \
                           "form; give both columns and their models " \
                           "#{storage.scheme.spec.inspect}, column_form: :#{storage.form}"
        end
      end

      # Every join and subquery that Rails builds passes through these.
      module Comparison
        def eq(other)
          Links.check_comparison(self, other) if other.is_a?(Arel::Attributes::Attribute)
          super
        end

        def in(other)
          Links.check_comparison(self, other.projections.first) if other.is_a?(Arel::SelectManager)
          super
        end
      end

      # For <tt>order.items</tt> and <tt>item.order</tt>.
      module Reader
        private

        def last_chain_scope(scope, reflection, owner)
          Links.check_copy(owner.class, reflection.join_foreign_key,
                           reflection.klass, reflection.join_primary_key)
          super
        end
      end

      # For +preload+ and +includes+.
      module Preloader
        def run
          if model && !reflection.through_reflection?
            Links.check_copy(model, owner_key_name, klass, association_key_name, exact: true)
          end
          super
        end
      end

      # For <tt>order.items << item</tt>.
      module OwnerWriter
        private

        def set_owner_attributes(record) # rubocop:disable Naming/AccessorMethodName
          unless options[:through]
            Links.check_copy(owner.class, reflection.join_foreign_key,
                             record.class, reflection.join_primary_key)
          end
          super
        end
      end

      # For <tt>item.order = order</tt>.
      module TargetWriter
        private

        def replace(record)
          Links.check_copy(*sortid_copy(record)) if record.is_a?(::ActiveRecord::Base)
          super
        end

        # Rails also copies the key into each record that a join has loaded, which would spoil it.
        def replace_keys(record, **)
          super unless record.is_a?(::ActiveRecord::Base) && Links.bad_copy(*sortid_copy(record))
        end

        def sortid_copy(record)
          [record.class, primary_key(record.class), owner.class, reflection.foreign_key]
        end
      end

      # For <tt>where(order: order)</tt>.
      module Condition
        def queries
          given = respond_to?(:values, true) ? values : value
          link = @reflection || @associated_table.send(:reflection)
          models = (given.is_a?(Array) ? given : [given]).grep(::ActiveRecord::Base).map(&:class)
          models.uniq.each do |model|
            next if link.active_record.abstract_class?

            Links.check_copy(model, link.join_primary_key(model),
                             link.active_record, link.join_foreign_key)
          end
          super
        end
      end
    end
  end
end
