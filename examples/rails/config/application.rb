# frozen_string_literal: true

require "rails"
require "active_record/railtie"
require "action_controller/railtie"
require "sortid/active_record"

module Shop
  # An API with Rails's default settings. The database is the one in DATABASE_URL.
  class Application < Rails::Application
    config.load_defaults 6.1
    config.api_only = true
    config.eager_load = Rails.env.production?
  end
end
