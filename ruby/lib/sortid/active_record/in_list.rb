# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # ActiveRecord 6.1 serializes the values of an IN list twice, which would shift an id twice.
    # This binds them as they are, as later versions do, and for this library's types only.
    module InList
      def proc_for_binds
        type = attribute.type_caster
        return super unless type.is_a?(Type) || type.is_a?(EitherForm)

        plain = ActiveModel::Type.default_value
        ->(value) { ActiveModel::Attribute.with_cast_value(attribute.name, value, plain) }
      end
    end
  end
end
