# frozen_string_literal: true

Rails.application.routes.draw do
  resources :customers, only: :create
  resources :orders, only: %i[create show index]
end
