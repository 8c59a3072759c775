# frozen_string_literal: true

require_relative "helper"
require "yaml"

# Stored dumps load for good, and a state=none scheme makes ids only from its own memory.
class MarshalTest < Minitest::Test
  # Release 0.1.0 wrote v1.marshal. Each file is an Array of [scheme, Id] for these rows.
  STORED = [
    %w[ulid 01ARZ3NDEKTSV4RRFFQ69G5FAV],
    ["druuid form=base36", "2cnpvvfkm56ed"],
    ["snowflake worker=7", "1541815603606036480"],
    ["snowflake worker=7 state=none", "1541815603606036480"],
    ["ticket state=none", "42"]
  ].freeze

  def test_version_1_loads_and_makes_ids
    schemes_in("v1.marshal").each { |scheme| assert scheme.valid?(scheme.gen) }
  end

  def test_version_2_loads_and_state_none_only_reads
    schemes = schemes_in("v2.marshal")
    schemes.shift(3).each { |scheme| assert scheme.valid?(scheme.gen) }
    # Neither a local scheme of the same spec nor another round trip may revive one.
    schemes.each do |scheme|
      Sortid.scheme(scheme.spec).gen
      assert_code("state", "state=none") { scheme.gen }
      assert_code("state") { Marshal.load(Marshal.dump(scheme)).many(2) }
    end
  end

  def test_other_schemes_are_still_dumped_as_the_first_version
    assert_equal "\x04\bu:\x13Sortid::Scheme\v1\0ulid".b, Marshal.dump(Sortid::ULID)
  end

  def test_copies_count_on_in_the_process_and_its_later_children
    tickets = Sortid.scheme("ticket name=copies state=none")
    dump = Marshal.dump(tickets)
    assert_equal [1, 2, 3], [tickets, tickets.dup, Marshal.load(dump)].map(&:gen)
    assert_equal [4, 5], [in_child { Marshal.load(dump).gen }.call, tickets.gen]
  end

  def test_a_scheme_from_a_child_only_reads
    child = in_child { Sortid.scheme("ticket name=child state=none").then { [_1.gen, _1] } }
    first, tickets = child.call
    assert_equal 2, tickets.parse(first).next.value
    assert_code("state") { tickets.gen }
  end

  def test_yaml_does_not_carry_a_scheme
    assert_raises(TypeError) { YAML.unsafe_load(Sortid.scheme("ticket state=none").to_yaml) }
  end

  private

  def schemes_in(name)
    pairs = Marshal.load(File.binread(File.join(__dir__, "fixtures", name)))
    assert_equal(STORED, pairs.map { |scheme, id| [scheme.spec, id.to_s] })
    pairs.each { |scheme, id| assert_equal id, scheme.parse(id.to_s) }
    pairs.map(&:first)
  end
end
