# frozen_string_literal: true

require "active_record"
require_relative "../sortid"
require_relative "active_record/storage"
require_relative "active_record/column"
require_relative "active_record/type"
require_relative "active_record/in_list"
require_relative "active_record/in_order_of"
require_relative "active_record/either_form"
require_relative "active_record/link_end"
require_relative "active_record/joined_tables"
require_relative "active_record/aliases"
require_relative "active_record/links"
require_relative "active_record/raw_keys"
require_relative "active_record/namesakes"
require_relative "active_record/json_numbers"
require_relative "active_record/label"
require_relative "active_record/fixtures"
require_relative "active_record/period"
require_relative "active_record/version_filter"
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
      include JsonNumbers
      if ::ActiveRecord::VERSION::MAJOR < 7
        Arel::Nodes::HomogeneousIn.prepend(InList)
        require "active_record/fixtures" # 6.1 has no hook for their loading.
        Fixtures.install
      else
        ::ActiveRecord::Relation.prepend(InOrderOf)
        ActiveSupport.on_load(:active_record_fixture_set) { Fixtures.install }
      end
      ::ActiveRecord::TypeCaster::Connection.prepend(JoinedTables::Conditions)
      ::ActiveRecord::Associations::AssociationScope.prepend(JoinedTables::Through)
      ::ActiveRecord::Relation.prepend(Aliases::Query, Namesakes)
      Links.install
      RawKeys.install
      ::ActiveRecord::Migration.include(Migration)
      ::ActiveRecord::ConnectionAdapters::TableDefinition.include(TableMethods)
      ::ActiveRecord::ConnectionAdapters::Table.include(TableMethods)
      ::ActiveRecord::ConnectionAdapters::AbstractAdapter.prepend(Leases::SpareTable)
      ::ActiveRecord::SchemaDumper.prepend(Leases::OmitTable)
    end

    private_constant :Storage, :Column, :InList, :Period, :Shift, :Model, :Migration, :TableMethods,
                     :Leases, :InOrderOf, :JoinedTables, :Links, :Label, :Fixtures, :VersionFilter,
                     :EitherForm, :LinkEnd, :Aliases, :RawKeys, :Namesakes, :JsonNumbers
  end
end
