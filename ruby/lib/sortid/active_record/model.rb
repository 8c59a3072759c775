# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Class methods of every model.
    module Model
      # Makes the primary key an id of +spec+, drawn when a record is created without one, and adds
      # the scope +made_during+.
      def sortid_primary_key(spec, name: :id, **options)
        self.primary_key = name
        sortid_attribute(name, spec, generate: true, **options)
        form = Native.scheme_info(Arguments.scheme(spec))[:form]
        include HexKey if [Native::FORM_BYTES, Native::FORM_GUID].include?(form)
        define_singleton_method(:made_during) do |period|
          storage = type_for_attribute(name.to_s).storage
          ids = Period.new(storage, period).ids
          next none unless ids

          where(name => ids).where(VersionFilter.new(storage, arel_table[name]).condition)
        end
      end

      # Makes an attribute, such as a foreign key, an id of +spec+. In JSON it is a String, unless
      # +json+ is +:value+. With +lease+, its ids are made under a lease from the model's database.
      def sortid_attribute(name, spec, column_form: nil, generate: false, json: :string, # rubocop:disable Metrics/ParameterLists
                           lease: false)
        raise ArgumentError, "json must be :string or :value" unless %i[string value].include?(json)

        type = Type.new(spec, column_form: column_form)
        Leases.check(type.scheme, lease, generate)
        extend ColumnCheck
        attribute(name, type)
        include Generated.new(name.to_s, type.scheme, lease) if generate
        include JsonString.new(name.to_s, type.scheme) if json == :string
      end

      # The Lease that <tt>lease: true</tt> uses for an attribute.
      def sortid_lease(name = primary_key)
        type = Type.of(self, name) or raise ArgumentError, "#{name} is not a sortid attribute"
        Leases.for(self, type.scheme)
      end

      # A column of another type, such as one that still awaits its migration, would be misread.
      module ColumnCheck
        private

        def load_schema!
          super
          attribute_types.each do |name, type|
            next unless type.is_a?(Type) && (column = @columns_hash[name])

            connection_pool.with_connection do |connection|
              Column.new(type.storage, connection).check(table_name, column)
            end
          end
        end
      end

      # Fills one attribute on creation. Fixtures find these among a model's ancestors.
      class Generated < Module
        attr_reader :attribute

        def initialize(attribute, scheme, lease)
          super()
          @attribute = attribute
          define_singleton_method(:included) do |model|
            model.before_create(prepend: true) do
              self[attribute] ||= (lease ? Leases.for(self.class, scheme).scheme : scheme).gen
            end
          end
        end
      end

      # Raw bytes cannot stand in a URL or in JSON. +find+ reads their hex too.
      module HexKey
        def to_param = id&.unpack1("H*")

        def signed_id(purpose: nil, **expiry)
          return super if new_record?

          purpose = self.class.combine_signed_id_purposes(purpose)
          self.class.signed_id_verifier.generate(id.unpack1("H*"), purpose: purpose, **expiry)
        end
      end

      # Spells one attribute as a String in +as_json+, since JavaScript would round a 64-bit number.
      class JsonString < Module
        def initialize(name, scheme)
          super()
          define_method(:read_attribute_for_serialization) do |key|
            value = super(key)
            key.to_s == name && scheme.valid?(value) ? scheme.parse(value).to_s : value
          end
        end
      end
    end
  end
end
