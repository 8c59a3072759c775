# frozen_string_literal: true

module Sortid
  # Turns Ruby's types into the text and times that the core takes.
  module Arguments
    # Wider than any field or option, yet quick to spell.
    TOO_WIDE = 10**80
    STEPS_PER_SECOND = 10_000_000

    class << self
      def spec(spec, options = {})
        options.compact.reduce(text(spec, "a spec")) do |whole, (name, value)|
          Native.spec_add(whole, name.to_s, option(name, value), a?(value, "Pathname") ? 1 : 0)
        end
      end

      def scheme(spec)
        Scheme === spec ? spec : Sortid.scheme(spec)
      end

      def fields(fields)
        fields.reduce("") do |whole, (name, value)|
          Native.spec_add(whole, name.to_s, field(name, value), 0)
        end
      end

      def string(value, role)
        return value if String === value

        raise TypeError, "#{role} must be a String, not #{class_of(value)}"
      end

      # As UTF-8 bytes. Broken text goes on unchanged, for the core to refuse.
      def text(value, role)
        string(value, role).encode(Encoding::UTF_8).b
      rescue EncodingError
        value.b
      end

      # A Date or a number is refused, since its zone or unit would be a guess.
      def time(value)
        return value.respond_to?(:getutc) ? value.getutc : value.to_time if instant?(value)

        raise TypeError, "a time must be a Time, not #{class_of(value)}; " \
                         "use Time.utc for a date, or Time.at for a number"
      end

      def seconds(value, role)
        value = value.value if a?(value, "ActiveSupport::Duration")
        unless Numeric === value && value.real?
          raise TypeError, "#{role} must be a number of seconds, not #{class_of(value)}"
        end
        raise OutOfRangeError, "#{role} must be 0 or more seconds" unless value >= 0

        value
      end

      # In the core's steps. It would take 0 for the default, and refuses any other bad length.
      def lease_time(value)
        return 0 if nil.equal?(value)
        return [Native.parse_duration(text(value, "lease_time")), 1].max if String === value

        (seconds(value, "lease_time") * STEPS_PER_SECOND).clamp(1, 2**62).round
      end

      def schema(name)
        text(Symbol === name || nil.equal?(name) ? name.to_s : name, "a schema")
      end

      private

      def option(name, value)
        case value
        when String then text(value, name)
        when Symbol, Id then text(value.to_s, name)
        when Integer then decimal(value)
        when true then "yes"
        when false then "no"
        else library_option(name, value)
        end
      end

      def library_option(name, value)
        return Native.format_time(value) if instant?(value)
        return value.gregorian.iso8601 if a?(value, "Date")
        return milliseconds(value) if a?(value, "ActiveSupport::Duration")
        return value.to_path if a?(value, "Pathname")

        raise TypeError, "the option #{name} cannot be #{class_of(value)}"
      end

      def milliseconds(duration)
        count = (duration.value * 1000).round(6)
        "#{count == count.to_i ? count.to_i : count.to_f}ms"
      end

      def field(name, value)
        return decimal(value) if Integer === value
        return Native.format_time(value) if name.to_s == "timestamp" && instant?(value)

        raise TypeError, "the field #{name} must be an Integer, not #{class_of(value)}"
      end

      def decimal(integer)
        integer.clamp(-TOO_WIDE, TOO_WIDE).to_s
      end

      def instant?(value)
        Time === value || a?(value, "DateTime") || a?(value, "ActiveSupport::TimeWithZone")
      end

      # By name, so that none of these libraries has to be loaded.
      def a?(value, class_name)
        class_of(value).ancestors.any? { |ancestor| ancestor.name == class_name }
      end

      def class_of(value)
        Kernel.instance_method(:class).bind_call(value)
      end
    end
  end
end
