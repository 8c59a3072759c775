# frozen_string_literal: true

# Turns bad input into a 4xx with a message.
class ApplicationController < ActionController::API
  rescue_from ActiveRecord::RecordNotFound do
    render json: { error: "not found" }, status: :not_found
  end

  rescue_from ActiveRecord::RecordInvalid, ActionController::ParameterMissing do |error|
    render json: { error: error.message }, status: :unprocessable_entity
  end
end
