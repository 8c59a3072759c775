# frozen_string_literal: true

require_relative "shop"

# A foreign key that its model does not declare like the key. What gives right rows is let through.
module LinksTests
  include Shop

  SPECS = { "typeid prefix=order" => :uuid, "ulid" => :bytes, "tsid" => :int,
            "druuid epoch=2020-01-01" => :shifted }.freeze
  JOINS = [-> { Order.joins(:items) }, -> { Item.joins(:order).map { Order.first } },
           -> { Order.where(id: Item.select(:order_id)) },
           -> { Item.where(order: Order.all).map { Order.first } },
           -> { Item.eager_load(:order).map(&:order) },
           -> { Order.eager_load(:items).select { _1.items.size == 1 } }].freeze
  READS = [-> { Order.all.select { _1.items.any? } }, -> { Item.all.map(&:order) },
           -> { Item.preload(:order).map(&:order) },
           -> { Order.preload(:items).select { _1.items.any? } },
           -> { Item.where(order: Order.first).map { Order.first } }].freeze

  SPECS.each do |spec, column_form|
    define_method("test_an undeclared key with stored #{spec} joins") do
      order = stored_link(spec, column_form)
      JOINS.each { assert_equal [order], _1.call.to_a }
    end

    define_method("test_an undeclared key with stored #{spec} is refused other uses") do
      order = stored_link(spec, column_form)
      writes = [-> { Item.new(order: order) }, -> { order.items << Item.new }]
      (READS + writes).each { |use| assert_code("spec", "items.order_id") { use.call.to_a } }
    end
  end

  def test_a_record_that_a_join_loaded_keeps_its_stored_key
    order = stored_link("typeid prefix=order", :uuid)
    Order.eager_load(:items).first.items.each { _1.update!(note: "seen") }
    assert_equal [order], Order.joins(:items).where(items: { note: "seen" })
  end

  def test_a_string_column_with_stored_ids_joins
    order = stored_link("ulid form=uuid", :text, plain: :string)
    JOINS.each { assert_equal [order], _1.call.to_a }
  end

  def test_a_plain_number_with_the_applications_ids_reads_and_writes
    open_shop("tsid form=int", :shifted, plain: { order_id: :bigint })
    assert_reads_only(Order.create!(items: [Item.new]))
  end

  def test_a_polymorphic_column_is_judged_by_one_targets_rows
    open_shop("tsid", :int, plain: { subject_id: :string })
    Remark.create!(subject_type: "Post", subject_id: "12")
    order = Order.create!(remarks: [Remark.new])
    assert_equal [order], order.remarks.reload.map(&:subject)
    assert_code("spec", "remarks.subject_id") { Order.joins(:remarks).to_a }
  end

  def test_a_key_declared_in_another_column_form_reads_and_writes
    open_shop("tsid", :int, plain: { order_id: :bigint })
    Item.sortid_attribute :order_id, "tsid", column_form: :shifted
    assert_reads_only(Order.create!(items: [Item.new]))
  end

  def test_a_key_declared_in_another_form_joins
    order = stored_link("tsid", :int)
    Item.sortid_attribute :order_id, "tsid form=int", column_form: :signed
    JOINS.each { assert_equal [order], _1.call.to_a }
    assert_code("spec", "items.order_id") { Item.first.order }
  end

  def test_a_stored_value_that_the_key_reads_finds_its_owner
    order = stored_link("objectid form=bytes", :text, plain: :string)
    assert_equal order, Item.first.order
  end

  private

  def stored_link(spec, column_form, plain: nil)
    open_shop(spec, column_form, plain: { order_id: plain || :bigint })
    unless plain
      connection.remove_column(:items, :order_id)
      connection.change_table(:items) { _1.sortid :order_id, spec, column_form: column_form }
      Item.reset_column_information
    end
    Order.create!.tap do
      connection.execute("INSERT INTO items (id, order_id) SELECT id, id FROM orders")
    end
  end

  def assert_reads_only(order)
    READS.each { assert_equal [order], _1.call.to_a }
    JOINS.each { |use| assert_code("spec", "items.order_id") { use.call.to_a } }
  end

  Databases.each_runs(self, quick: %w[PostgreSQL])
end
