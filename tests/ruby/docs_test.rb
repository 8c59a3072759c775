# frozen_string_literal: true

require_relative "helper"
require_relative "doc_examples"

class DocsTest < Minitest::Test
  %w[ruby druuid testing].each do |page|
    define_method("test_the_examples_of_#{page}") do
      assert_equal "done", run_ruby("#{DocExamples.script(page)}\nprint 'done'").lines.last
    end
  end
end
