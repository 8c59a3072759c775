# frozen_string_literal: true

require_relative "shop"
require "active_record/fixtures"

module FixturesTests
  include Shop

  SPECS = { "typeid prefix=order" => :uuid, "uuid7" => nil, "ulid" => :bytes, "ksuid" => nil,
            "druuid" => :shifted, "snowflake datacenter=lease worker=lease" => nil, "tsid" => :int,
            "ticket offset=2 step=2" => nil, "nanoid" => nil, "uuid5 namespace=dns" => nil }.freeze

  SPECS.each do |spec, column_form|
    define_method("test_#{spec} loads with labels, an explicit id and associations") do
      open_shop(spec, column_form)
      given = ActiveRecord::FixtureSet.identify(:other, Order.type_for_attribute("id"))
      orders, = load_fixtures(
        orders: { one: { note: "a" }, two: { id: given, note: "b" } }, tags: { red: { note: "r" } },
        items: { first: { order: "one", tag: "red" }, second: { order_id: given } },
        remarks: { kind: { subject: "one (Order)", note: "k" } }
      )
      one, two = %w[one two].map { orders[_1].find }
      assert_equal [%w[r], %w[k]], [one.tags.pluck(:note), one.remarks.pluck(:note)]
      assert_equal [given, "b", 1], [two.id, two.note, two.items.count]
      assert_equal one, load_fixtures(orders: { one: {} }).first["one"].find
    end
  end

  def test_a_list_of_labels_fills_the_join_table
    open_shop("typeid prefix=order", :uuid)
    load_fixtures(orders: { one: { tags: "red, blue" } },
                  tags: { red: { note: "r" }, blue: { note: "b" }, green: { note: "g" } })
    assert_equal %w[b r], Order.first.tags.pluck(:note).sort
  end

  def test_a_narrow_id_is_the_number_that_rails_gives_the_label
    open_shop("druuid", :shifted, plain: { subject_id: :string })
    load_fixtures(orders: { one: {} }, remarks: { kind: { subject: "one (Order)" } })
    assert_equal ActiveRecord::FixtureSet.identify(:one), Remark.first.subject.id
  end

  def test_an_explicit_id_must_be_one
    open_shop("ulid", nil)
    assert_code("invalid") { load_fixtures(orders: { one: { id: "1" } }) }
  end

  private

  def load_fixtures(sets)
    ActiveRecord::FixtureSet.reset_cache
    Dir.mktmpdir do |folder|
      sets.each { |name, rows| File.write("#{folder}/#{name}.yml", rows.as_json.to_yaml) }
      ActiveRecord::FixtureSet.create_fixtures(folder, sets.keys)
    end
  end

  Databases.each_runs(self)
end
