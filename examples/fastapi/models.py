"""The tables. Alembic imports this file too: a lease is not taken until the first id."""

import os

from sqlalchemy import ForeignKey, Text, create_engine, make_url
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

import sortid
from sortid.sqlalchemy import id_column

CUSTOMER_IDS = "typeid prefix=customer"
# As text, an id cannot be taken for a number, by JavaScript or by FastAPI.
ORDER_IDS = "snowflake datacenter=lease worker=lease form=text"

engine = create_engine(make_url(os.environ["DATABASE_URL"]).set(drivername="postgresql+psycopg"))
order_lease = sortid.lease(ORDER_IDS, engine)


class Base(DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customers"
    id: Mapped[str] = id_column(CUSTOMER_IDS, "uuid", primary_key=True)
    name: Mapped[str] = mapped_column(Text)


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[str] = id_column(order_lease.scheme, "int", primary_key=True)
    customer_id: Mapped[str] = id_column(CUSTOMER_IDS, "uuid", ForeignKey("customers.id"))
    total: Mapped[int]
