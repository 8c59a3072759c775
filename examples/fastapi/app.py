"""Customers and orders over HTTP. Every id is a string in JSON."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from models import CUSTOMER_IDS, ORDER_IDS, Customer, Order, engine, order_lease
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from sortid.pydantic import IdType

CustomerId = Annotated[str, IdType(CUSTOMER_IDS)]
OrderId = Annotated[str, IdType(ORDER_IDS)]


class NewCustomer(BaseModel):
    name: str


class SavedCustomer(NewCustomer):
    id: CustomerId


class NewOrder(BaseModel):
    customer_id: CustomerId
    total: int = Field(ge=0, lt=2**31)


class SavedOrder(NewOrder):
    id: OrderId


def open_session() -> Iterator[Session]:
    with Session(engine, expire_on_commit=False) as session:
        yield session


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    with order_lease:  # gives the worker back on shutdown
        yield


Database = Annotated[Session, Depends(open_session)]
app = FastAPI(lifespan=lifespan)


@app.post("/customers", status_code=201, response_model=SavedCustomer)
def add_customer(body: NewCustomer, session: Database) -> Customer:
    session.add(customer := Customer(**body.model_dump()))
    session.commit()
    return customer


@app.post("/orders", status_code=201, response_model=SavedOrder)
def add_order(body: NewOrder, session: Database) -> Order:
    if not session.get(Customer, body.customer_id):
        raise HTTPException(422, "no such customer")
    session.add(order := Order(**body.model_dump()))
    session.commit()
    return order


@app.get("/orders/{id}", response_model=SavedOrder)
def get_order(id: str, session: Database) -> Order:
    """A parameter of type OrderId would answer a malformed id with 422 instead."""
    if order_lease.scheme.is_valid(id) and (order := session.get(Order, id)):
        return order
    raise HTTPException(404, "no such order")


@app.get("/orders", response_model=list[SavedOrder])
def list_orders(customer_id: CustomerId, session: Database) -> list[Order]:
    query = select(Order).where(Order.customer_id == customer_id).order_by(Order.id)
    return list(session.scalars(query))
