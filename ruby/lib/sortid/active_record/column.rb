# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # The database column that suits a Storage: defines a new one, and checks an existing one.
    class Column
      BINARY_COLLATION = /\A(C|POSIX|ucs_basic|C\.utf-?8|.*bin(ary)?)\z/i

      def self.database(connection)
        case connection.adapter_name
        when /postg/i then :postgresql
        when /mysql|maria|trilogy/i then :mysql
        when /sqlite/i then :sqlite
        else raise UnsupportedError, "no id columns are known for #{connection.adapter_name}"
        end
      end

      def initialize(storage, connection)
        @storage = storage
        @database = Column.database(connection)
      end

      # The type and options for a migration.
      def definition
        return [:bigint, {}] if storage.integer?
        return [:binary, database == :mysql ? { limit: storage.width } : {}] if bytes?
        return [:uuid, {}] if storage.form == :uuid && database == :postgresql

        collation = { postgresql: "C", mysql: "ascii_bin" }[database]
        [:string, { limit: storage.width, collation: collation }.compact]
      end

      def check(table, column)
        fault = type_fault(column) || width_fault(column) || collation_fault(column)
        return unless fault

        type, options = definition
        needed = [type, *options.map { |name, value| "#{name}: #{value.inspect}" }].join(", ")
        raise SpecError, "#{table}.#{column.name} #{fault}; ids of " \
                         "#{storage.scheme.spec.inspect} stored as #{storage.form} need #{needed}"
      end

      private

      attr_reader :storage, :database

      def bytes? = storage.binary?

      def type_fault(column)
        "is #{column.sql_type}" unless suitable_type?(column)
      end

      def suitable_type?(column)
        return Shift.signed_bigint?(column, database) if storage.integer?
        return column.type == :binary if bytes?

        %i[string text].include?(column.type) ||
          (storage.form == :uuid && column.sql_type == "uuid")
      end

      def width_fault(column)
        return if storage.integer? || column.limit.nil? || column.limit >= storage.least_width

        "holds only #{column.limit} of #{storage.least_width} characters"
      end

      # SQLite compares bytes unless told otherwise. Other databases have a default of their own.
      def collation_fault(column)
        return if !storage.mixed_case? || BINARY_COLLATION.match?(column.collation.to_s)
        return if database == :sqlite && column.collation.nil?
        return if database == :postgresql && !storage.sorted?

        "lacks a binary collation"
      end
    end
  end
end
