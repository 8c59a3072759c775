# frozen_string_literal: true

require_relative "helper"

# What the checks of associations and the version filter must leave working.
module UnaffectedTests
  def test_an_association_to_an_absent_model_is_left_to_rails
    connection.create_table(:notes) { |table| table.integer :ghost_id }
    notes = named_model("Note") { belongs_to :ghost, optional: true }

    if ActiveRecord::VERSION::MAJOR < 7
      assert_nil notes.create!.ghost
    else
      assert_raises(NameError) { notes.create!.ghost }
    end
  end

  def test_a_scheme_that_only_reads_joins_a_plain_column
    connection.create_table(:orders, id: :string)
    connection.create_table(:items) { |table| table.string :order_id }
    { "uuid" => 4, "uuid3" => 3, "uuid5" => 5, "uuid8" => 8 }.each do |spec, version|
      named_model("Item")
      named_model("Order") { sortid_attribute :id, "#{spec} form=text" }.has_many :items
      id = "919108f7-52d1-#{version}320-9bac-f847db4148a8"
      Order.create!(id: id).items.create!

      assert_equal [id], Order.joins(:items).where(id: id).ids
      forget_models
    end
  end

  %w[uuid7 typeid].each do |spec|
    define_method("test_a_period_can_create_a_record_of_#{spec}") do
      recent = model_with_table(spec).made_during(1.hour.ago..)

      assert_equal [recent.create!.id], recent.ids
    end
  end

  Databases.each_runs(self)
end
