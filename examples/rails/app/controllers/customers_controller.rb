# frozen_string_literal: true

# POST /customers
class CustomersController < ApplicationController
  def create
    render json: Customer.create!(params.permit(:name)), status: :created
  end
end
