# frozen_string_literal: true

module Sortid
  module ActiveRecord
    # Rewrites a column between unsigned 64-bit ids and the shifted form, in each database's way.
    class Shift
      OFFSET = 2**63
      # MySQL cannot roll a schema change back. In this type a tenth marks each row that is done,
      # so a run that was cut short can be repeated.
      MARKED_TYPE = "decimal(21,1)"

      def self.signed_bigint?(column, database)
        return column.sql_type.match?(/int/i) if database == :sqlite

        column.type == :integer && column.limit == 8 && !column.sql_type.match?(/unsigned/i)
      end

      def initialize(connection, table, name)
        @connection = connection
        @database = Column.database(connection)
        @table = table
        @column = connection.columns(table).find { |column| column.name == name.to_s } or
          raise ArgumentError, "#{table} has no column #{name}"
      end

      def up
        refuse("is a signed bigint already") if Shift.signed_bigint?(column, database)
        rewrite(-OFFSET, "bigint")
      end

      def down
        refuse("is not a signed bigint") unless Shift.signed_bigint?(column, database) || marked?
        rewrite(OFFSET, { postgresql: "numeric(20)", mysql: "bigint unsigned" }[database] || "text")
      end

      private

      attr_reader :connection, :database, :table, :column

      def marked? = column.sql_type == MARKED_TYPE
      def quoted_table = connection.quote_table_name(table)
      def quoted_column = connection.quote_column_name(column.name)

      def rewrite(offset, type)
        refuse("is #{column.sql_type}, which has rounded its ids") if column.type == :float
        send(:"rewrite_#{database}", offset, type)
        connection.schema_cache.clear_data_source_cache!(table)
      end

      def rewrite_postgresql(offset, type)
        connection.change_column(table, column.name, type,
                                 using: "#{quoted_column}::numeric + (#{offset})")
      end

      def rewrite_mysql(offset, type)
        # Left alone, a counter would go on above ids that are no longer there.
        refuse("is AUTO_INCREMENT; remove that first") if column.auto_increment?
        change_mysql_type(MARKED_TYPE)
        connection.execute(<<~SQL)
          UPDATE #{quoted_table} SET #{quoted_column} = #{quoted_column} + (#{offset}) + 0.1
          WHERE #{quoted_column} = FLOOR(#{quoted_column})
        SQL
        change_mysql_type(type)
      end

      def change_mysql_type(type)
        comment = " COMMENT #{connection.quote(column.comment)}" if column.comment
        connection.execute("ALTER TABLE #{quoted_table} MODIFY #{quoted_column} #{type}" \
                           "#{" NOT NULL" unless column.null}#{comment}")
      end

      # SQLite has no arithmetic beyond 63 bits, and keeps such numbers whole only as text.
      def rewrite_sqlite(offset, type)
        refuse("is #{column.sql_type}, which has rounded its ids") if column.type == :decimal
        refuse("has a foreign key; remove that first") if sqlite_foreign_key?
        connection.transaction do
          change_sqlite_type(type) if offset.positive?
          add_in_sqlite(offset)
          change_sqlite_type(type) if offset.negative?
        end
      end

      # In later versions of Rails, the column loses whatever is not named again.
      def change_sqlite_type(type)
        connection.change_column(table, column.name, type,
                                 null: column.null, default: column.default,
                                 primary_key: connection.primary_key(table) == column.name)
      end

      # Rows move away from the others first, so that none lands on a key that is still taken.
      def add_in_sqlite(offset)
        sqlite_rows.sort_by { |_, id| offset.negative? ? id : -id }.each do |row, id|
          refuse("holds #{id}, which is not a 64-bit id") unless fits?(id + offset, offset)
          connection.execute("UPDATE #{quoted_table} SET #{quoted_column} = '#{id + offset}' " \
                             "WHERE rowid = #{row}")
        end
      end

      def fits?(value, offset)
        (offset.negative? ? -OFFSET...OFFSET : 0...(2 * OFFSET)).cover?(value)
      end

      def sqlite_rows
        connection.select_rows("SELECT rowid, #{quoted_column} FROM #{quoted_table} " \
                               "WHERE #{quoted_column} IS NOT NULL")
                  .map { |row, id| [row, Integer(id.to_s, 10)] }
      end

      # Rails changes a column there by copying its table, and the drop could cascade.
      def sqlite_foreign_key?
        connection.tables.flat_map { |name| connection.foreign_keys(name) }.any? do |key|
          key.to_table == table.to_s || (key.from_table == table.to_s && key.column == column.name)
        end
      end

      def refuse(fault)
        raise ::ActiveRecord::MigrationError, "#{table}.#{column.name} #{fault}"
      end
    end
  end
end
