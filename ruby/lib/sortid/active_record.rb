# frozen_string_literal: true

require "active_record"
require_relative "../sortid"
require_relative "active_record/storage"
require_relative "active_record/column"
require_relative "active_record/type"
require_relative "active_record/in_list"
require_relative "active_record/period"
require_relative "active_record/leases"
require_relative "active_record/model"
require_relative "active_record/shift"
require_relative "active_record/migration"

module Sortid
  # Ids as primary and foreign keys in ActiveRecord. Models gain Model's methods, and migrations
  # those of Migration and TableMethods.
  module ActiveRecord
    ActiveSupport.on_load(:active_record) do
      extend Model
      Arel::Nodes::HomogeneousIn.prepend(InList) if ::ActiveRecord::VERSION::MAJOR < 7
      ::ActiveRecord::Migration.include(Migration)
      ::ActiveRecord::ConnectionAdapters::TableDefinition.include(TableMethods)
      ::ActiveRecord::ConnectionAdapters::Table.include(TableMethods)
      ::ActiveRecord::ConnectionAdapters::AbstractAdapter.prepend(Leases::SpareTable)
      ::ActiveRecord::SchemaDumper.prepend(Leases::OmitTable)
    end

    private_constant :Storage, :Column, :InList, :Period, :Shift, :Model, :Migration, :TableMethods,
                     :Leases
  end
end
