# frozen_string_literal: true

require "json"
require_relative "helper"

# Runs every row of tests/vectors.json; tests/README.md describes them.
class VectorsTest < Minitest::Test
  SECTIONS = JSON.parse(File.read("#{ROOT}/tests/vectors.json",
                                  encoding: "UTF-8")).except("sources")

  SECTIONS.each do |section, rows|
    rows.each_with_index do |row, index|
      define_method("test_#{section}_#{index}") do
        outcome(row) { send("check_#{section}", row) }
      rescue Minitest::Assertion, StandardError => e
        raise e.exception("#{e.message}\nin #{row.to_json[0, 400]}")
      end
    end
  end

  private

  def outcome(row, &)
    row["error"] ? assert_code(row["error"], row["mentions"], &) : yield
  end

  def scheme(row) = Sortid.scheme(row["spec"])

  def spell(value)
    value.is_a?(String) && value.encoding == Encoding::BINARY ? value.unpack1("H*") : value&.to_s
  end

  def spell_fields(id) = id.fields.to_h { |name, value| [name.to_s, value.to_s] }

  def check_valid(row)
    scheme = scheme(row)
    id = scheme.parse(row["input"])
    found = { "value" => spell(id.value), "text" => id.text, "hex" => spell(id.bytes),
              "int" => spell(id.int), "prefix" => id.prefix, "unix_ms" => id.unix_ms,
              "fields" => spell_fields(id) }
    assert_equal row.slice(*found.keys), found
    check_value(scheme, id, row["form"])
    check_time(scheme, row["input"], row["unix_ms"])
    assert scheme.valid?(row["input"])
  end

  def check_value(scheme, id, form)
    assert_kind_of %w[int signed shifted].include?(form) ? Integer : String, id.value
    assert_equal Encoding::BINARY, id.value.encoding if %w[bytes guid].include?(form)
    assert_equal id, scheme.parse(id.value)
    assert_equal id, Marshal.load(Marshal.dump(id))
  end

  def check_time(scheme, input, unix_ms)
    return assert_code("unsupported") { scheme.unix_ms(input) } unless unix_ms

    assert_equal unix_ms, scheme.unix_ms(input)
    assert_equal at_ms(unix_ms), scheme.time(input).floor(3)
    assert_equal [unix_ms] * 2, scheme.unix_ms_many([input, scheme.parse(input).value])
  end

  def check_invalid(row)
    refute scheme(row).valid?(row["input"])
    scheme(row).parse(row["input"])
  end

  def check_named(row)
    assert_equal row["value"], spell(scheme(row).gen(row["name"]))
  end

  def check_bounds(row)
    { "min" => :min_for_time, "max" => :max_for_time }.each do |key, bound|
      outcome(row) { assert_equal row[key], spell(scheme(row).send(bound, at_ms(row["unix_ms"]))) }
    end
    scheme(row).min_for_time(at_ms(row["unix_ms"]))
  end

  def check_convert(row)
    assert_equal row["value"], spell(scheme(row).parse(row["input"]).to(row["to"]))
  end

  def check_step(row)
    assert_equal row["value"], spell(scheme(row).parse(row["input"]).send(row["direction"]).value)
  end

  def check_build(row)
    fields = row["fields"].to_h { |name, value| [name.to_sym, Integer(value, 10)] }
    assert_equal row["value"], spell(scheme(row).build(**fields))
  end

  def check_specs(row)
    assert_equal row["canonical"], scheme(row).spec
  end

  def check_identify(row)
    names = Sortid.identify(row["input"]).map(&:scheme)
    assert_equal [row["first"]].compact, names.first(1)
    assert_empty row["includes"] - names
  end

  def check_find(row)
    text, spec = row.values_at("input", "spec")
    seen = Sortid.find(text, spec).zip(row["matches"]).map do |match, expected|
      describe_match(text, match).slice(*expected&.keys)
    end
    assert_equal row["matches"], seen
    assert_equal(row["damaged"], Sortid.find_damaged(text, spec).map { text[_1.start..._1.end] })
  end

  def describe_match(text, match)
    { "text" => text[match.start...match.end], "certain" => match.certain,
      "scheme" => match.id.scheme, "unix_ms" => match.id.unix_ms }
  end

  def check_generate(row)
    scheme = Sortid::Testing.scheme(row["spec"], at_ms(row["now"]), row["seed"])
    made = []
    row["steps"].each do |step|
      Sortid::Testing.set_clock(scheme, at_ms(step["clock"])) if step["clock"]
      outcome(step) { check_made(step, made, generate(scheme, step).map { scheme.parse(_1) }) }
    end
    assert_equal made.size, made.uniq.size
  end

  def generate(scheme, step)
    at = step["at"] && at_ms(step["at"])
    return scheme.many(step["count"], at: at) unless step["count"] == 1

    [at ? scheme.at(at) : scheme.gen]
  end

  def check_made(step, made, ids)
    assert_equal step["count"], ids.size
    assert_increasing made.last(1) + ids if step["increasing"]
    made.concat(ids)
    assert_equal step["unix_ms"], ids.last.unix_ms if step["unix_ms"]
    assert_equal step["value"], spell(ids.last.value) if step["value"]
    assert_operator spell_fields(ids.last), :>=, step["fields"] if step["fields"]
  end
end
