# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Turns a Range of times into a Range of ids, within those that a column can hold.
    class Period
      def initialize(storage, range)
        raise TypeError, "a period must be a Range, not #{range.class}" unless Range === range
        raise UnsupportedError, "#{storage.scheme} ids do not sort by time" unless storage.sorted?

        @storage = storage
        @held = storage.times
        @from = range.begin ? Arguments.time(range.begin) : held.begin
        @to = range.end && Arguments.time(range.end)
        @exclusive = range.exclude_end?
      end

      # nil if no id can lie in the period.
      def ids
        return if from > held.end || (to && to < held.begin)

        ends = [scheme.min_for_time([from, held.begin].max), last_id]
        Range.new(*ends.map { |id| id && scheme.parse(id).to(storage.scheme) }, @exclusive)
      end

      private

      attr_reader :storage, :held, :from, :to

      # The column's form sorts even where the application's does not.
      def scheme = storage.column_scheme

      def last_id
        return if to.nil? || to > held.end
        return scheme.min_for_time(to) if @exclusive

        # Floored, so that a scheme that rounds does not carry 23:59:59.9999 into the next day.
        scheme.max_for_time(storage.rounds? ? to.floor(3) : to)
      end
    end
  end
end
