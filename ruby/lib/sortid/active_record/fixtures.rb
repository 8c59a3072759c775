# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Rails makes up an integer for each label, and writes fixtures past the model's types.
    module Fixtures
      def self.install
        ::ActiveRecord::FixtureSet.singleton_class.prepend(Identify)
        ::ActiveRecord::FixtureSet::TableRow.prepend(Row)
      end

      # A label's ids, for those of +names+ that are id columns.
      def self.ids(model, names, label)
        (Array(names) & model.column_names).filter_map do |name|
          type = Type.of(model, name)
          [name, Label.id(type.scheme, label)] if type
        end.to_h
      end

      # The same for the columns that a record would fill as it is created.
      def self.generated(model, label)
        ids(model, model.ancestors.grep(Model::Generated).map(&:attribute), label)
      end

      # The ids that +row+ gives in either form, in the application's.
      def self.given(model, row)
        row.filter_map do |name, value|
          type = Type.of(model, name)
          id = type && EitherForm.read(type.storage, value, expected: :application)
          [name, id] if id
        end.to_h
      end

      # A copy of +row+ with its ids as the columns of +model+ hold them.
      def self.stored(model, row)
        row.to_h do |name, value|
          type = Type.of(model, name)
          [name, type ? type.serialize(type.cast(value)) : value]
        end
      end

      # Lets <tt>FixtureSet.identify</tt> take an attribute's type.
      module Identify
        def identify(label, type = :integer)
          type.is_a?(Type) ? Label.id(type.scheme, label) : super
        end
      end

      # The row itself keeps the application's form, since Rails finds the record by it.
      module Row
        def to_hash = model_class ? Fixtures.stored(reflection_class, super) : super

        private

        def fill_row_model_attributes
          return super unless model_class

          @row.merge!(Fixtures.given(model_class, @row))
          @row.reverse_merge!(Fixtures.ids(model_class, model_class.primary_key, @label))
          super
          @row.reverse_merge!(Fixtures.generated(reflection_class, @label))
        end

        def resolve_sti_reflections
          ids = reflection_class.reflect_on_all_associations(:belongs_to).filter_map do |link|
            sortid_reference(link) if link.name.to_s != link.foreign_key
          end
          super
          @row.merge!(ids.to_h)
        end

        # The foreign key and its id, for `order: one` or `subject: one (Order)`.
        def sortid_reference(link)
          label = @row[link.name.to_s]&.to_s or return
          return if link.foreign_key.is_a?(Array)

          label, target = sortid_target(link, label)
          type = (target && Type.of(target, target.primary_key)) ||
                 Type.of(reflection_class, link.foreign_key)
          [link.foreign_key, Label.id(type.scheme, label)] if type
        end

        def sortid_target(link, label)
          return [label, link.klass] unless link.polymorphic?

          name = label[/\(([^)]*)\)\s*\z/, 1] || @row[link.foreign_type]
          [label.sub(/\s*\([^)]*\)\s*\z/, ""), name&.safe_constantize]
        end

        def add_join_records(association)
          labels = @row[association.name.to_s] or return super
          labels = labels.split(/\s*,\s*/) unless labels.is_a?(Array)
          super
          @table_rows.tables[association.join_table].last(labels.size).zip(labels) do |row, label|
            row.replace(sortid_join_row(association, row, label))
          end
        end

        def sortid_join_row(association, row, label)
          link = reflection_class._reflect_on_association(association.name)
          type = Type.of(link.klass, link.klass.primary_key)
          row = row.merge(association.rhs_key => Label.id(type.scheme, label)) if type
          through = link.through_reflection.klass
          pair = "#{@label} #{label}"
          ids = Fixtures.ids(through, through.primary_key, pair)
          Fixtures.stored(through, ids.merge(Fixtures.generated(through, pair), row))
        end
      end
    end
  end
end
