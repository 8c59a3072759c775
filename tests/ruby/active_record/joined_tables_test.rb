# frozen_string_literal: true

require "timecop"
require_relative "shop"

# Conditions on a table that is no association of the queried model.
module JoinedTablesTests
  include Shop

  JOIN = "JOIN orders ON orders.note = tags.note"
  STORED = { "typeid prefix=order" => :uuid, "ulid" => :bytes, "tsid" => :int, "druuid" => :shifted,
             "druuid epoch=2020-01-01" => :shifted, "tsid form=int" => :shifted }.freeze

  STORED.each do |spec, column_form|
    define_method("test_#{spec} as #{column_form} is found by its stored value") do
      ids = stock(spec, column_form)
      assert_finds(ids.map { Order.type_for_attribute("id").serialize(_1) })
      stored = "#{spec.sub(/ form=.*/, "")} form=#{column_form}"
      assert_finds(ids.map { Sortid.scheme(spec).parse(_1).to(stored) })
    end

    define_method("test_#{spec} as #{column_form} is found by the application's value") do
      assert_finds(stock(spec, column_form))
    end
  end

  def test_a_stored_bound_need_not_be_an_id
    stock("typeid prefix=order", :uuid)
    assert_equal %w[a b c], notes(id: "00000000-0000-0000-0000-000000000000"..)
  end

  def test_a_number_that_could_be_either_is_refused
    stock("druuid", :shifted)
    bound = Sortid::DRUUID.min_for_time(Time.utc(2000))
    Timecop.freeze(Time.utc(2026)) do
      assert_code("invalid", "parse") { notes(id: bound..) }
      assert_equal %w[a b c], notes(id: Sortid::DRUUID.parse(bound)..)
    end
  end

  def test_a_stored_bound_of_a_later_year_is_not_taken_for_an_old_id
    stock("druuid", :shifted)
    Timecop.freeze(Time.utc(2026)) do
      [(2**63) - 1, Sortid::DRUUID.min_for_time(Time.utc(2038)) - (2**63)].each do |bound|
        assert_code("invalid", "parse") { notes(id: ..bound) }
      end
    end
  end

  def test_a_guess_gives_one_warning_and_a_parsed_id_none
    Sortid::ActiveRecord.const_get(:EitherForm)::WARNED.clear
    { "druuid" => ["stored", 2**63], "tsid form=int" => ["application", 0] }.each do |spec, guess|
      form, shift = guess
      id, = stock(spec, :shifted)
      assert_silent { assert_equal %w[a], notes(id: Sortid.scheme(spec).parse(id)) }
      assert_output(nil, /read in the #{form} form/) { assert_equal %w[a], notes(id: id - shift) }
      assert_silent { notes(id: id - shift) }
      teardown
    end
  end

  def test_small_numbers_are_the_applications
    [["druuid", 7], ["druuid", 5_000_000_000],
     ["ticket offset=#{2**50}", (2**50) + 1]].each do |spec, id|
      open_shop(spec, :shifted)
      Order.create!(id: id, note: "a")
      Tag.create!(id: id, note: "a")
      assert_equal %w[a], notes(id: id)
      teardown
    end
  end

  def test_a_model_is_found_whatever_its_name_and_before_its_first_use
    a, = stock("typeid prefix=order", :uuid)
    connection.rename_table(:orders, :legacy)
    named_model("Sale") { self.table_name = "legacy" }
    named_model("Refund", Sale) { sortid_primary_key "typeid prefix=order", column_form: :uuid }
    joined = Tag.joins("JOIN legacy ON legacy.note = tags.note")
    assert_equal %w[a], joined.where(legacy: { id: a }).pluck(:note)
  end

  def test_an_alias_is_followed
    ids = stock("typeid prefix=order", :uuid)
    other = Order.arel_table.alias("o")
    ["JOIN orders o ON o.note = tags.note",
     "INNER JOIN #{Order.quoted_table_name} AS o ON o.note = tags.note",
     Arel::Nodes::InnerJoin.new(other, Arel::Nodes::On.new(other[:note].eq(Tag.arel_table[:note])))]
      .each { |join| assert_finds(ids, table: :o, join: join) }
  end

  def test_an_alias_that_rails_chose_is_followed
    a, b, = stock("tsid", :int)
    Item.create!(order_id: a, id: b, note: "x")
    found = Item.joins(order: :items).where(items_orders: { id: b })
    assert_equal [%w[x], 1], [found.pluck(:note), found.update_all(note: "y")]
  end

  def test_a_table_without_a_model_goes_by_a_keys_name_and_its_rows
    a, = stock("typeid prefix=order", :uuid)
    connection.create_table(:sales) do |table|
      table.sortid :order_id, "typeid prefix=order", column_form: :uuid
      table.string :tag_id
    end
    connection.execute("INSERT INTO sales (order_id, tag_id) SELECT id, '#{a}' FROM orders")
    joined = Order.joins("JOIN sales ON sales.order_id = orders.id")
    assert_equal [a], joined.where(sales: { order_id: a, tag_id: a }).ids
  end

  def test_a_column_named_like_the_models_key_keeps_its_own_type
    order_id, = stock("typeid prefix=order", :uuid)
    connection.create_table(:posts, id: false) { _1.sortid :id, "uuid7", primary_key: true }
    connection.create_table(:notes)
    connection.execute("INSERT INTO notes VALUES (7)")
    post = named_model("Post") { sortid_primary_key "typeid prefix=post", column_form: :uuid }
    { post => post.create!.id, named_model("Note") => 7 }.each do |model, id|
      joined = Order.where(note: "a").joins("CROSS JOIN #{model.table_name}")
      name = "#{model.table_name}.id"
      [name, name.to_sym, model.arel_table[:id]].each do |field|
        assert_equal [[id, order_id]], joined.pluck(field, :id)
        assert_equal({ id => 1 }, joined.group(field).count)
      end
      assert_equal [id], joined.pluck(Arel.sql("DISTINCT #{name}"))
      assert_equal [id], joined.order("id").pluck(name) unless database == "SQLite"
      assert_equal [["a", id, order_id]], joined.pluck("orders.note, #{name}", :id)
      aliased = Order.where(note: "a").joins("JOIN #{model.table_name} t ON t.id = t.id")
      assert_equal [id], aliased.pluck("t.id")
    end
  end

  def test_an_undeclared_foreign_key_that_leaves_as_a_number_gives_one_warning
    open_shop("tsid form=int", :int, plain: { order_id: :bigint })
    Sortid::ActiveRecord.const_get(:JsonNumbers)::SEEN.clear
    item = Item.create!(order: Order.create!, tag: Tag.create!)
    assert_output(nil, /\Asortid: Item#order_id goes into JSON as a number.*\n\z/) { item.to_json }
    assert_silent { assert_equal item.order_id, item.as_json["order_id"] }
  end

  private

  def stock(spec, column_form)
    open_shop(spec, column_form)
    %w[a b c].zip([3, 2, 1]).map do |note, days|
      Tag.create!(note: note)
      Order.create!(id: Sortid.scheme(spec).at(Time.now - (days * 86_400)), note: note).id
    end
  end

  def assert_finds(ids, **options)
    a, b, c = ids
    conditions = { b => %w[b], [a, c, nil] => %w[a c] }
    conditions.merge!((b..) => %w[b c], (a...c) => %w[a b]) if a.is_a?(Comparable)
    conditions.each { |id, found| assert_equal found, notes(id: id, **options) }
  end

  def notes(id:, table: :orders, join: JOIN)
    Tag.where(table => { id: id }).joins(join).order(:note).pluck(:note)
  end

  Databases.each_runs(self, quick: %w[PostgreSQL])
end
