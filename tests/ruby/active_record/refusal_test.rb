# frozen_string_literal: true

require_relative "helper"

class RefusalTest < Minitest::Test
  REFUSED = {
    ["druuid", nil] => "overflow a signed bigint as of 2004-11-03; use column_form: :shifted",
    ["druuid", :signed] => "negative",
    ["druuid form=base36", nil] => "would not sort; use column_form: :shifted",
    ["snowflake worker=1", :text] => "would not sort; use column_form: :int",
    ["ulid", :int] => "do not fit a bigint; use column_form: :uuid",
    ["uuid7 form=base64url", nil] => "would not sort by time; use column_form: :uuid",
    ["uuid7", :guid] => "would not sort by time; use column_form: :uuid",
    ["typeid", :uuid] => "prefix=",
    ["ksuid", :uuid] => "form",
    ["nanoid", :bytes] => "form"
  }.freeze

  REFUSED.each do |(spec, form), mentions|
    define_method("test_#{spec} as #{form} is refused as the model is defined") do
      assert_code("spec", mentions) do
        Class.new(ActiveRecord::Base) { sortid_primary_key spec, column_form: form }
      end
    end
  end

  def test_the_spec_that_is_offered_works
    message = assert_code("spec") do
      Sortid::ActiveRecord::Type.new("druuid epoch=1980-01-01")
    end.message
    type = Sortid::ActiveRecord::Type.new(message[/the spec "(.*)"/, 1])
    assert_operator type.serialize(type.scheme.gen), :<, 2**63
  end

  def test_ids_that_will_soon_overflow_get_a_warning
    assert_output("", /overflow a signed bigint as of/) do
      Sortid::ActiveRecord::Type.new("druuid epoch=#{Time.now.year - 30}-01-01")
    end
    assert_silent { Sortid::ActiveRecord::Type.new("druuid epoch=#{Time.now.year - 1}-01-01") }
  end

  def test_a_worker_in_the_top_bit_gets_a_warning
    assert_output("", /overflow.*top bit is set; use column_form: :shifted/) do
      Sortid::ActiveRecord::Type.new("snowflake layout=worker:10,timestamp:42,sequence:12")
    end
  end

  def test_tickets_that_start_past_a_bigint_get_a_warning
    assert_output("", /negative.*from the start; use column_form: :shifted/) do
      Sortid::ActiveRecord::Type.new("ticket offset=#{2**63}", column_form: :signed)
    end
  end

  def test_active_record_loads_only_on_request
    assert_equal "nil\n", run_ruby('require "sortid"; p defined?(ActiveRecord)')
  end
end
