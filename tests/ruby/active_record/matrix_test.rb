# frozen_string_literal: true

require_relative "shop"

# Under each pair of form and column form, every use gives what ActiveRecord's own column gives.
module MatrixTests
  include Shop

  FAMILIES = {
    "typeid prefix=order" => [%w[text uuid int bytes], %w[uuid text bytes]],
    "ulid prefix=order" => [%w[text guid], %w[text uuid]],
    "tsid" => [%w[text int signed shifted base36 bytes], %w[int shifted text signed bytes]]
  }.freeze
  # A quick run has each form and each column form, and tests/ruby/every-form has every pair.
  PAIRS = FAMILIES.flat_map do |base, (forms, columns)|
    pairs = ENV["SORTID_PAIRS"] == "all" ? forms.product(columns) : forms.zip(columns.cycle)
    pairs.map { |form, column_form| ["#{base} form=#{form}", column_form] }
  end

  # Each takes three ids in rising order. The first two orders have an item, a tag and a remark.
  USES = {
    find: ->(a, b, _) { [Order.find(a), Order.find([b, a]), Order.find_by(id: b)] },
    lists: ->(a, _, c) { [Order.where(id: [a, c, nil]).order(:id), Order.where.not(id: [a, c])] },
    ranges: ->(a, b, c) { [b.., ..b, a...c].map { Order.where(id: _1).order(:id) } },
    junk: ->(a, *) { [Order.where(id: "?"), Order.where(id: ["?", a]), Order.exists?("?")] },
    arel: ->(_, b, _) { Order.where(Order.arel_table[:id].gt(b)) },
    order: ->(*) { [Order.order(id: :desc), Order.last, Order.find_each(batch_size: 2).to_a] },
    batches: ->(_, b, _) { Order.in_batches(of: 1, start: b).map(&:to_a) },
    plucked: ->(*ids) { Order.order(:id).ids.map { ids.index(_1) } },
    grouped: ->(*ids) { Item.group(:order_id).count.keys.map { ids.index(_1) }.sort },
    by_owner: ->(*) { Item.group(:order).order(:order_id).count.to_a },
    picked: ->(*ids) { [Order.pick(:id), *Order.eager_load(:items).ids] - ids },
    paged: ->(*) { Order.eager_load(:items).order(:id).offset(1).limit(2).map { [_1, _1.items] } },
    loading: lambda { |*|
      %i[preload eager_load].map do |way|
        Order.order(:id).send(way, :items, :tags, :remarks).map { [_1.items, _1.tags, _1.remarks] }
      end
    },
    readers: ->(a, *) { Order.find(a).then { [_1.item.order, _1.tags, _1.tag_ids == [a]] } },
    joins: ->(_, b, _) { %i[items tags remarks].map { Order.joins(_1).where(_1 => { id: b }) } },
    other_table: lambda { |a, *|
      Tag.joins("JOIN items ON items.tag_id = tags.id").where(items: { order_id: a })
    },
    missing: ->(*) { Order.where.missing(:items) },
    records: ->(a, *) { [Item.where(order: Order.find(a)), Remark.where(subject: Order.find(a))] },
    subqueries: lambda { |a, *|
      [Item.where(order: Order.where(id: a)), Remark.where(subject: Order.where(id: a))]
    },
    polymorphic: ->(*) { Remark.order(:id).preload(:subject).map(&:subject) },
    param: ->(a, *) { Order.find(Order.find(a).to_param.encode("UTF-8")) },
    json: ->(a, *) { Order.find(JSON.parse(Item.find(a).to_json)["order_id"]) },
    marshal: ->(a, *) { Marshal.load(Marshal.dump(Order.find(a))).reload },
    yaml: ->(a, *) { YAML.unsafe_load(Order.find(a).to_yaml).reload },
    signed: ->(a, *) { Order.find_signed(Order.find(a).signed_id) },
    dirty: ->(a, b, _) { [a, b].map { |id| Item.find(a).tap { _1.order_id = id }.changed } },
    in_order_of: ->(a, _, c) { Order.in_order_of(:id, [c, a]) },
    writers: lambda { |a, b, c|
      Order.find(c).item_ids = [a]
      Item.where(id: b).update_all(order_id: a)
      Order.delete(b)
      [Item.order(:id).map(&:order), Order.count]
    }
  }.reject { |name, _| name == :in_order_of && ActiveRecord::VERSION::MAJOR < 7 }.freeze

  def self.references = @references ||= {}

  PAIRS.each do |spec, column_form|
    define_method("test_#{spec} as #{column_form} behaves like a uuid column") do
      expected = MatrixTests.references[database] ||= reference
      open_shop(spec, column_form)
      ids = [2021, 2022, 2023].map { Sortid.scheme(spec).at(Time.utc(_1)) }
      results(ids).each { |use, result| assert_equal expected.fetch(use), result, use }
    end
  end

  def test_a_join_with_a_column_in_another_form_is_refused
    open_shop("typeid prefix=order", :uuid, plain: { subject_id: :string, order_id: :bigint })
    order = Order.create!
    remark = order.remarks.create!
    assert_equal [[remark], order], [order.remarks.reload, remark.reload.subject]
    assert_code("spec", "remarks.subject_id") { Order.joins(:remarks).to_a }
    assert_code("spec", "column_form: :uuid") { Remark.where(subject: Order.all).to_a }
    assert_code("spec", "items.order_id") { Item.new(order: order) }
  end

  def test_a_join_table_without_a_model_is_refused_before_it_loses_an_id
    open_shop("typeid prefix=order", :uuid)
    connection.create_join_table(:orders, :tags)
    Tag.has_and_belongs_to_many :orders
    assert_code("spec", "orders_tags") { Tag.create!(orders: [Order.new]) }
  end

  def test_a_plain_column_in_the_same_form_joins
    open_shop("tsid form=int", :signed, plain: { subject_id: :bigint, order_id: :bigint })
    order = Order.create!(remarks: [Remark.new], items: [Item.new])
    assert_equal [order], Order.joins(:remarks, :items)
  end

  private

  def reference
    open_shop(nil, nil)
    results(Array.new(3) { SecureRandom.uuid }.sort).tap { teardown }
  end

  def results(ids)
    Order.signed_id_verifier = ActiveSupport::MessageVerifier.new("secret", serializer: JSON)
    ids.each_with_index { |id, place| Order.create!(id: id, note: "order #{place}") }
    ids.first(2).each_with_index do |id, place|
      tag = Tag.create!(id: id, note: "tag #{place}")
      Item.create!(id: id, order_id: id, tag: tag, note: "item #{place}")
      Order.find(id).remarks.create!(id: id, note: "remark #{place}")
    end
    USES.transform_values { |use| notes(use.call(*ids)) }
  end

  def notes(found)
    return found.note if found.is_a?(ActiveRecord::Base)

    found.respond_to?(:map) ? found.map { notes(_1) } : found
  end

  Databases.each_runs(self)
end
