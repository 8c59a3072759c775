# frozen_string_literal: true

module Sortid
  class Lease
    # A store's URL, taken apart. No error quotes it, since any part of a bad one may be a password.
    class Url
      KINDS = { "postgresql" => :postgresql, "postgres" => :postgresql, "mysql" => :mysql,
                "mariadb" => :mysql, "mysql2" => :mysql, "sqlite" => :sqlite }.freeze
      # Stricter than the drivers, which would take a part of a password for the host or the port.
      SERVER = %r{\A\w+://(?:(?<user>[^:@/?]*)(?::(?<password>[^@/?]*))?@)?
                  (?<host>\[[:.%\w]+\]|[^:@/?,]*)(?::(?<port>\d*))?
                  (?<more_hosts>(?:,(?:\[[:.%\w]+\]|[^:@/?,]*)(?::\d*)?)+)?
                  (?:/(?<database>[^@?]*))?(?:\?(?<query>[^@]*))?\z}x

      attr_reader :text, :kind

      def initialize(text)
        @text = Arguments.text(text, "a URL").force_encoding(Encoding::UTF_8)
        refuse("is not plain text") if !@text.valid_encoding? || @text.match?(/[[:cntrl:]]|%00/)
        @kind = KINDS[@text[%r{\A(\w+)://}, 1]] or
          refuse("must start with postgresql://, mysql:// or sqlite:///")
      end

      # The decoded parts of a server's URL that are not empty, and under :query its options.
      def parts
        match = SERVER.match(text) or refuse_malformed
        parts = match.named_captures.reject { |_, part| part.to_s.empty? }.transform_keys(&:to_sym)
        parts.transform_values { decode(_1) }.merge(query: options(parts[:query].to_s))
      end

      def decode(part)
        part.b.gsub(/%\h\h/) { _1[1, 2].hex.chr }.force_encoding(Encoding::UTF_8)
      end

      def refuse_malformed
        refuse("is malformed, or has an unknown option; percent-encode any of @ / ? & % in a " \
               "name or a password")
      end

      def refuse(fault) = raise(SpecError, "the lease store's URL #{fault}", cause: nil)

      def inspect = "#<Sortid::Lease::Url>"

      private

      def options(query)
        query.split("&").to_h { |pair| pair.partition("=").values_at(0, 2).map { decode(_1) } }
      end
    end
  end
end
