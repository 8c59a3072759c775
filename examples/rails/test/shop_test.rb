# frozen_string_literal: true

ENV["RAILS_ENV"] = "test"
require_relative "../config/environment"
require "rails/test_help"

# Loading the fixtures empties the tables, so give it a database of its own.
class ShopTest < ActionDispatch::IntegrationTest
  fixtures :all

  def run = Sortid::Testing.use_clock(-> { Time.now }) { super }

  test "fixtures have ids and associations" do
    assert_equal [orders(:first)], customers(:ada).orders
    get order_path(orders(:first))
    assert_equal({ "id" => orders(:first).id.to_s, "customer_id" => customers(:ada).id,
                   "total" => 1200 }, response.parsed_body)
  end

  test "ids follow travel_to" do
    travel_to Time.utc(2024, 3, 1, 12)
    post orders_path, params: { customer_id: customers(:ada).id, total: 5 }, as: :json
    assert_equal [5], Order.made_during(Time.now.all_day).pluck(:total)
  end
end
