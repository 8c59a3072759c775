# frozen_string_literal: true

# Seen as customer_01h455vb4pex5vsknk084sn02q, and stored as a uuid.
class Customer < ActiveRecord::Base
  sortid_primary_key "typeid prefix=customer", column_form: :uuid
  has_many :orders
  validates :name, presence: true
end
