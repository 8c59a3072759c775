# frozen_string_literal: true

require_relative "helper"
require_relative "../doc_examples"

module ModelTests
  # For each spec and column form, the column's type on PostgreSQL, MariaDB and SQLite.
  COLUMNS = {
    ["druuid", :shifted] => ["bigint", "bigint(20)", "bigint"],
    ["druuid form=base36", :shifted] => ["bigint", "bigint(20)", "bigint"],
    ["druuid epoch=2020-01-01", nil] => ["bigint", "bigint(20)", "bigint"],
    ["tsid", :int] => ["bigint", "bigint(20)", "bigint"],
    ["uuid7", nil] => ["uuid", "varchar(36)", "varchar(36)"],
    ["ulid", :uuid] => ["uuid", "varchar(36)", "varchar(36)"],
    ["typeid prefix=order", :uuid] => ["uuid", "varchar(36)", "varchar(36)"],
    ["uuid7 form=base64url", :uuid] => ["uuid", "varchar(36)", "varchar(36)"],
    ["uuid7 prefix=order form=base62", nil] => ["character varying(28)", *["varchar(28)"] * 2],
    ["ksuid", nil] => ["character varying(27)", "varchar(27)", "varchar(27)"],
    ["pushid", nil] => ["character varying(20)", "varchar(20)", "varchar(20)"],
    ["objectid", :bytes] => ["bytea", "varbinary(12)", "blob"]
  }.freeze
  DAY = Time.utc(2024, 3, 1)

  COLUMNS.each do |(spec, column_form), types|
    define_method("test_#{spec} as #{column_form} is made, found and changed") do
      orders = model_with_table(spec, column_form: column_form)
      assert_equal types[Databases::SETTINGS.keys.index(database)], column_type("orders", "id")
      check_life(orders, Sortid.scheme(spec))
    end

    define_method("test_#{spec} as #{column_form} sorts and is found by time") do
      orders = model_with_table(spec, column_form: column_form)
      ids = Array.new(200) { |index| Sortid.scheme(spec).at(DAY + (index * 3600)) }
      orders.insert_all(ids.shuffle(random: Random.new(1)).map { { id: _1 } })
      assert_equal ids, orders.order(:id).ids
      assert_equal ids, orders.find_each(batch_size: 70).map(&:id)
      assert_equal ids[24, 24], orders.made_during((DAY + 1.day)...(DAY + 2.days)).order(:id).ids
    end
  end

  def test_associations_and_calculations_convert_exactly_once
    Object.const_set(:Order, model_with_table("druuid", column_form: :shifted))
    connection.create_table(:items) do |table|
      table.sortid :order_id, "druuid", column_form: :shifted
    end
    Object.const_set(:Item, model("items") do
                              sortid_attribute :order_id, "druuid", column_form: :shifted
                            end)
    Order.has_many :items, dependent: :delete_all
    Item.belongs_to :order, touch: true
    Item.validates :order_id, uniqueness: true
    first, second = Array.new(2) { Order.create!(items: [Item.new]) }
    ids = [first.id, second.id]

    %i[preload eager_load].each do |way|
      assert_equal(ids, Order.order(:id).send(way, :items).map { _1.items.first.order_id })
      assert_equal(ids, Item.order(:id).send(way, :order).map { _1.order.id })
    end
    assert_equal [first], Order.joins(:items).where(items: { order_id: [first.id, 5] })
    assert_equal [second.id, [second], ids],
                 [Order.maximum(:id), Order.where.not(id: [first.id, 5]).to_a,
                  Item.group(:order_id).count.keys.sort]
    refute_predicate Item.new(order: first), :valid?
    assert_equal first.id, Marshal.load(Marshal.dump(Order.find(first.id))).reload.id
    first.destroy!
    assert_equal [second.id], Item.pluck(:order_id)
    Item.update_all(order_id: Helper::DRUUID)
    assert Item.exists?(order_id: Helper::DRUUID)
  ensure
    @names = %i[Order Item]
  end

  def test_a_period_may_be_open_closed_or_beyond_the_format
    spec = "druuid epoch=2020-01-01"
    orders = model_with_table(spec)
    3.times { |day| orders.create!(id: Sortid.scheme(spec).at(DAY + day.days)) }
    { (DAY..(DAY + 1.day)) => 2, (DAY...(DAY + 1.day)) => 1, DAY.all_day => 1, (..DAY) => 1,
      ((DAY + 1)..) => 2, (Time.utc(1900)..Time.utc(2070)) => 3, (DAY..Time.utc(3000)) => 3,
      (..Time.utc(1900)) => 0, (Time.utc(2070)..) => 0, DAY.in_time_zone("Tokyo").all_week => 3 }
      .each { |period, count| assert_equal count, orders.made_during(period).count, period }
    assert_equal 0, orders.where(note: "absent").made_during(DAY..).count
    assert_raises(TypeError) { orders.made_during(Date.new(2024)..) }
  end

  def test_a_period_uses_the_primary_keys_index
    orders = model_with_table("ulid")
    orders.insert_all(Array.new(3000) { { id: Sortid::ULID.at(DAY + _1.hours) } })
    connection.execute("ANALYZE orders") if database == "PostgreSQL"
    assert_match(/orders_pkey|range.*PRIMARY|SEARCH.*INDEX/,
                 orders.made_during(DAY.all_day).explain.inspect)
  end

  def test_ids_that_do_not_sort_are_keys_without_periods
    %w[uuid4 nanoid cuid2 ticket].push("snowflake worker=4").each do |spec|
      orders = model_with_table(spec)
      check_life(orders, Sortid.scheme(spec))
      assert_code("unsupported") { orders.made_during(DAY..) } unless spec.include?("snowflake")
      connection.drop_table(:orders)
      connection.clear_cache!
    end
  end

  def test_a_guid_column_holds_the_bytes_of_dotnet
    orders = model_with_table("uuid4", column_form: :guid)
    id = orders.create!(id: "919108f7-52d1-4320-9bac-f847db4148a8").id
    hex = database == "PostgreSQL" ? "encode(id, 'hex')" : "lower(hex(id))"
    assert_equal [[id, "f7089191d15220439bacf847db4148a8"]],
                 orders.where(id: id).pluck(:id, Arel.sql("#{hex} AS digits"))
  end

  def test_a_period_is_refused_where_older_keys_would_fall_into_it
    orders = model_with_table("uuid7 accept=any form=base62")
    assert_code("unsupported", "column_form: :uuid") { orders.made_during(DAY..) }
  end

  def test_what_is_not_an_id_is_refused_in_a_record_and_absent_in_a_query
    orders = model_with_table("druuid", column_form: :shifted)
    order = orders.create!(note: "kept")
    assert_code("invalid") { orders.new(id: "1.11429E+19") }
    assert_raises(TypeError) { orders.new(id: order.id.to_f) }
    assert_raises(ActiveRecord::RecordNotFound) { orders.find("#{order.id}x") }
    assert_equal [order], orders.where(id: ["x", order.id.to_s])
    assert_equal [order], orders.where(id: "x").or(orders.where(note: "kept"))
  end

  def test_an_id_past_the_column_is_never_stored
    orders = model_with_table("druuid epoch=2020-01-01")
    assert_raises(ActiveModel::RangeError) { orders.create!(id: 2**63) }
    assert_nil orders.find_by(id: 2**63)
  end

  def test_json_holds_ids_as_strings_unless_told_otherwise
    orders = model_with_table("druuid", column_form: :shifted)
    assert_equal %({"id":"#{Helper::DRUUID}","note":null}), orders.new(id: Helper::DRUUID).to_json
    plain = model("orders") { sortid_primary_key "druuid", column_form: :shifted, json: :value }
    assert_equal Helper::DRUUID, plain.new(id: Helper::DRUUID).as_json["id"]
  end

  def test_change_table_adds_a_column_and_the_schema_keeps_it
    connection.create_table(:notes)
    connection.change_table(:notes) { |table| table.sortid :public_id, "ksuid" }
    model_with_table("druuid", column_form: :shifted)
    schema = dumped_schema
    assert_match(/create_table "orders".*default: nil/, schema)
    teardown
    TOPLEVEL_BINDING.eval(schema)
    notes = model("notes") { sortid_attribute :public_id, "ksuid", generate: true }
    assert Sortid::KSUID.valid?(notes.create!.reload.public_id)
  end

  def test_change_table_is_reversible
    connection.create_table(:notes)
    migration = Class.new(ActiveRecord::Migration[6.1]) do
      def change = change_table(:notes) { |table| table.sortid :public_id, "ulid" }
    end
    found = %i[up down].map do |direction|
      migration.migrate(direction)
      connection.column_exists?(:notes, :public_id)
    end
    assert_equal [true, false], found
  end

  def test_a_column_that_does_not_suit_is_refused
    folding = { "PostgreSQL" => "en-x-icu",
                "MariaDB" => "utf8mb4_general_ci" }[database] || "NOCASE"
    connection.create_table(:orders) do |table|
      table.decimal :wide, precision: 20
      table.string :short, limit: 20
      table.string :folded, collation: folding
    end
    { wide: ["snowflake", "need bigint"], short: ["ulid", "only 20"], folded: %w[ksuid collation] }
      .each do |name, (spec, mentions)|
      orders = model("orders") { sortid_attribute name, spec }
      2.times { assert_code("spec", mentions) { orders.new } }
    end
  end

  def test_a_new_typeid_column_holds_any_prefix_and_an_older_one_still_opens
    longest = "#{"a" * 63}_01h455vb4pex5vsknk084sn02q"
    assert_equal longest, model_with_table("typeid").create!(id: longest).reload.id
    connection.create_table(:items) { |table| table.string :code, limit: 26 }
    items = model("items") { sortid_attribute :code, "typeid", generate: true }
    assert_equal 26, items.create!.reload.code.size
  end

  def test_a_table_of_uuid4_keys_moves_on
    # Keys made from hashes may have version 7 by chance, but seldom the variant too.
    old = Array.new(300) { SecureRandom.uuid }
    old[0, 12] = "01234567cdef".chars.map { "f19108f7-52d1-7320-#{_1}bac-f847db4148a8" }
    specs = { "uuid7" => %i[uuid bytes], "typeid prefix=order" => %i[uuid text bytes] }
    specs.each do |base, forms|
      forms.each do |column_form|
        orders = model_with_table("#{base} accept=any", column_form: column_form)
        orders.insert_all(old.map { { id: _1, note: _1 } })
        fresh = Array.new(40) { orders.create!(id: Sortid.scheme(base).at(DAY + _1)).id }
        assert_equal [340, old[7]], [orders.all.to_a.size, orders.find(old[7]).note]
        strict = model("orders") { sortid_primary_key base, column_form: column_form }
        [orders, strict].each do |ids|
          assert_equal fresh, ids.made_during(DAY..).order(:id).ids
          assert_equal 0, ids.made_during((DAY + 1.day)..).count
        end
        teardown
        connection.clear_cache!
      end
    end
  end

  def test_a_tests_clock_steers_a_leased_key_without_a_lease
    spec = "snowflake datacenter=lease worker=lease"
    model_with_table(spec)
    orders = model("orders") { sortid_primary_key spec, lease: true }
    order = Sortid::Testing.use_clock(-> { DAY }) { orders.create! }
    assert_equal [order], orders.made_during(DAY..DAY)
    assert_empty orders.sortid_lease.status.fields
  end

  if ActiveRecord.respond_to?(:permanent_connection_checkout)
    def test_no_connection_is_checked_out_for_good
      orders = model_with_table("typeid prefix=order", column_form: :uuid)
      ActiveRecord::Base.release_connection
      ActiveRecord.permanent_connection_checkout = :disallowed
      assert_equal [orders.create!], orders.made_during(DAY..)
    ensure
      ActiveRecord.permanent_connection_checkout = true
    end
  end

  def test_the_examples_of_the_docs
    script = <<~RUBY
      require "sortid/active_record"
      ActiveRecord::Base.establish_connection(#{Databases::SETTINGS.fetch(database).dump})
      #{DocExamples.script("rails")}
      print "done"
    RUBY
    assert_equal "done", run_ruby(script).lines.last
  end

  private

  def check_life(orders, scheme)
    first, second = Array.new(2) { orders.create! }
    assert_equal scheme.parse(first.id).value, first.id
    orders.find(first.id.to_s).update!(note: "changed")
    assert_equal ["changed", nil], [first.reload.note, second.reload.note]
    assert_equal [first, second], orders.find([first.id, second.id])
    second.destroy!
    assert_equal [first.id], orders.ids
  end

  Databases.each_runs(self)
end
