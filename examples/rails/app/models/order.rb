# frozen_string_literal: true

# Keyed by a snowflake, whose worker number each process leases from the database.
class Order < ActiveRecord::Base
  sortid_primary_key "snowflake datacenter=lease worker=lease", lease: true
  sortid_attribute :customer_id, "typeid prefix=customer", column_form: :uuid
  belongs_to :customer
  validates :total, numericality: { only_integer: true, greater_than: -(2**31), less_than: 2**31 }
end
