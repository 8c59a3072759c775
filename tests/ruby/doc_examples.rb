# frozen_string_literal: true

# Joins a page's Ruby examples into one script, in which each `code # => result` is checked.
module DocExamples
  # Examples that name DATABASE_URL are run apart, where there are drivers and servers.
  def self.script(page, database: false)
    text = File.read(File.expand_path("../../docs/#{page}.md", __dir__), encoding: "UTF-8")
    examples = text.scan(/^```ruby\n(.*?)^```/m).flatten.grep_v(/\A# (Gemfile|(test|spec).\w+\.rb)/)
    code = examples.select { |example| example.include?("DATABASE_URL") == database }.join
    raise "docs/#{page}.md has no example with a result" unless code.include?("# =>")

    code.gsub(/^(.*\S) +# => (.*)$/) do
      expression, expected = Regexp.last_match.captures
      "(#{expression}).inspect.then { |shown| shown == #{expected.dump} or " \
        "raise #{expression.dump} + ' gave ' + shown }"
    end
  end
end
