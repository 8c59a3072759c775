# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Warns, once for each column, of an undeclared foreign key that leaves as a JSON number.
    module JsonNumbers
      EXACT_BITS = 53
      SEEN = Concurrent::Map.new

      def serializable_hash(*)
        super.each do |name, value|
          JsonNumbers.check(self, name) if value.is_a?(Integer) && value.bit_length > EXACT_BITS
        end
      end

      def self.check(record, name)
        model = record.class
        return if SEEN.put_if_absent([model.name, name], true) || Type.of(model, name)

        link = model.reflect_on_all_associations(:belongs_to).find { _1.foreign_key.to_s == name }
        target = link && record.association(link.name).klass
        return unless target && Type.of(target, link.association_primary_key(target))

        warn("sortid: #{model}##{name} goes into JSON as a number, which JavaScript rounds; " \
             "declare it with sortid_attribute")
      rescue NameError
        nil # The association's model is absent.
      end
    end
  end
end
