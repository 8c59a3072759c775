# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # A scheme and the form that its ids have in a column. Refuses a pair that would lose or
    # misorder ids.
    class Storage
      BIGINT_MAX = (2**63) - 1

      attr_reader :scheme, :column_scheme, :form

      def initialize(spec, column_form)
        @scheme = Arguments.scheme(spec)
        @column_scheme = column_form ? Sortid.scheme(spec_with("form", column_form)) : scheme
        @info = Native.scheme_info(column_scheme)
        @form = Native.form_name(info[:form]).to_sym
        @advice = Native.column_advice(scheme, info[:form], Time.now)
        refuse_fault
        warn_of_fault
      end

      def application_form = Native.scheme_info(scheme)[:form]
      def integer? = %i[int signed shifted].include?(form)
      def binary? = %i[bytes guid].include?(form)
      def sorted? = info[:traits].anybits?(Native::SORTED)
      def rounds? = info[:traits].anybits?(Native::ROUNDS)
      def mixed_case? = advice[:needs_binary_collation]

      # Characters or bytes: for a new column, and the fewest that an existing one may have.
      def width = advice[:width]
      def least_width = advice[:least_width]

      # The times whose ids the column can hold.
      def times = info[:epoch]..advice[:last_time]

      private

      attr_reader :info, :advice

      def spec_with(name, value) = Native.spec_set(scheme, name, value.to_s)

      def refuse_fault
        case advice[:fault]
        when Native::COLUMN_CANNOT_HOLD then refuse("do not fit a bigint; #{remedy} or :bytes")
        when Native::COLUMN_VARIES then refuse("vary in length, so they would not sort; #{remedy}")
        when Native::COLUMN_UNSORTED then refuse("would not sort by time; #{remedy}")
        when Native::COLUMN_LOSES_PREFIX
          refuse("would lose their prefix; add prefix=NAME to the spec")
        when Native::COLUMN_OVERFLOWED then refuse(overflow)
        end
      end

      # A column that can hold some ids gets only a warning: what works must go on starting.
      def warn_of_fault
        case advice[:fault]
        when Native::COLUMN_OVERFLOWS_SOON then caution(overflow)
        when Native::COLUMN_STARTS_TOO_HIGH then caution("#{effect} from the start; #{remedy}")
        when Native::COLUMN_MAY_OVERFLOW
          caution("#{effect} when their first field's top bit is set; #{remedy}")
        end
      end

      def remedy = "use column_form: :#{Native.form_name(advice[:better_form])}"
      def effect = form == :int ? "overflow a signed bigint" : "are negative, so they sort first,"

      def overflow
        recent = spec_with("epoch", "#{Time.now.utc.year}-01-01")
        "#{effect} as of #{advice[:overflow_time].strftime("%F")}; " \
          "#{remedy}, or for a new table the spec #{recent.inspect}"
      end

      def refuse(fault) = raise(SpecError, describe(fault))
      def caution(fault) = warn("sortid: #{describe(fault)}")
      def describe(fault) = "ids of #{scheme.spec.inspect} stored as #{form} #{fault}"
    end
  end
end
