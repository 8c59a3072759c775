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

  def test_other_generated_columns_are_filled
    open_shop("ulid", nil)
    connection.change_table(:orders) { _1.sortid :code, "typeid prefix=c", column_form: :uuid }
    Order.sortid_attribute :code, "typeid prefix=c", column_form: :uuid, generate: true
    given = Sortid.scheme("typeid prefix=c").gen
    orders, = load_fixtures(orders: { one: {}, two: { code: given }, three: { code: nil } },
                            items: { first: {} })
    assert_equal [ActiveRecord::FixtureSet.identify(:one, Order.type_for_attribute("code")), given,
                  nil], %w[one two three].map { orders[_1].find.code }
    assert_nil Item.first.order_id
  end

  { "typeid prefix=order" => :uuid, "druuid" => :shifted }.each do |spec, column_form|
    define_method("test_#{spec} may be given as it is stored") do
      open_shop(spec, column_form)
      id = Sortid.scheme(spec).gen
      stored = Sortid.scheme(spec).parse(id).to("#{spec} form=#{column_form}")
      load_fixtures(orders: { one: { id: stored } }, items: { a: { id: stored, order_id: stored } })
      assert_equal [id, id], [Order.first.id, Item.first.order_id]
    end
  end

  def test_a_scheme_that_only_reads_has_labels_in_any_form
    %w[int bytes].each do |form|
      type = Sortid::ActiveRecord::Type.new("uuid8 form=#{form}", column_form: :uuid)
      assert_match(/\A\h{8}-\h{4}-8/, type.serialize(ActiveRecord::FixtureSet.identify(:one, type)))
    end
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
