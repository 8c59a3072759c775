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

  def test_a_column_may_be_named_like_a_model_without_a_table
    connection.create_table(:notes)
    connection.create_table(:sightings) { |table| table.integer :ghost_id }
    connection.execute("INSERT INTO sightings (ghost_id) VALUES (7)")
    named_model("Ghost")
    notes = named_model("Note").tap(&:create!)

    assert_equal 1, notes.joins("CROSS JOIN sightings").where(sightings: { ghost_id: 7 }).count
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

  [["uuid6", nil, 6], ["uuid7", :text, 7], ["uuid7", :bytes, 7], ["typeid", nil, 7],
   ["typeid prefix=order", :text, 7], ["typeid prefix=order", :uuid, 7]].each do |spec, form, own|
    define_method("test_a period of #{spec} as #{form} has only its own version") do
      orders = model_with_table(spec, column_form: form)
      id = Sortid.scheme(spec).at(Helper::UUID7_TIME)
      (0..15).to_a.product([0, 0xfff]) do |version, rest|
        stored = stored_with(orders, id, (version << 12) | rest)
        connection.execute("INSERT INTO orders VALUES (#{connection.quote(stored)}, '#{version}')")
      end

      assert_equal [own.to_s] * 2, orders.made_during(Time.utc(2000)..).pluck(:note)
    end
  end

  private

  # An id as it is stored, but with other bits in the UUID's third group.
  def stored_with(orders, id, group)
    type = orders.type_for_attribute("id")
    number = (type.scheme.parse(id).int & ~(0xffff << 64)) | (group << 64)
    hex = format("%032x", number)
    case type.serialize(id)
    when ActiveModel::Type::Binary::Data then ActiveModel::Type::Binary::Data.new([hex].pack("H*"))
    when /-/ then hex.unpack("a8a4a4a4a12").join("-")
    else id[0...-26] + number.to_s(32).rjust(26, "0").tr("0-9a-v", "0-9a-hjkmnp-tv-z")
    end
  end

  Databases.each_runs(self)
end
