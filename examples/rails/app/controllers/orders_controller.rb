# frozen_string_literal: true

# POST /orders, GET /orders/ID and GET /orders?customer_id=ID
class OrdersController < ApplicationController
  def create
    # In a query, what is not an id finds nothing, so the validation reports it.
    customer = Customer.find_by(id: params.require(:customer_id).to_s)
    render json: Order.create!(customer: customer, total: params[:total]), status: :created
  end

  def show
    render json: Order.find(params[:id])
  end

  def index
    render json: Order.where(customer_id: params.require(:customer_id).to_s).order(:id)
  end
end
