# frozen_string_literal: true

require_relative "helper"

# Models with each kind of association, all keyed by one spec. Without a spec they have
# ActiveRecord's own uuid column, or a string where the database has none.
module Shop
  TABLES = { orders: [], tags: [], items: %i[order_id tag_id], remarks: %i[subject_id] }.freeze

  def open_shop(spec, column_form, plain: {})
    TABLES.each do |name, keys|
      create_shop_table(name, keys, spec, column_form, plain)
      named_model(name.to_s.classify) do
        next unless spec

        sortid_primary_key spec, column_form: column_form
        (keys - plain.keys).each { sortid_attribute _1, spec, column_form: column_form }
      end
    end
    associate
  end

  private

  def create_shop_table(name, keys, spec, column_form, plain)
    connection.create_table(name, id: false) do |table|
      [:id, *keys].each do |key|
        options = { primary_key: key == :id }
        if spec && !plain[key]
          table.sortid key, spec, column_form: column_form, **options
        else
          table.column key, plain[key] || (database == "PostgreSQL" ? :uuid : :string), **options
        end
      end
      table.string :note
      table.string :subject_type if name == :remarks
    end
    connection.schema_cache.clear!
    connection.clear_cache!
  end

  def associate
    Order.has_many :items
    Order.has_one :item
    Order.has_many :tags, through: :items
    Order.has_many :remarks, as: :subject
    Item.belongs_to :order
    Item.belongs_to :tag
    Remark.belongs_to :subject, polymorphic: true
  end
end
