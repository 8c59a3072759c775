"""Alembic needs no setting for sortid's columns."""

from alembic import context
from models import Base, engine

with engine.connect() as connection:
    context.configure(connection, target_metadata=Base.metadata)
    with context.begin_transaction():
        context.run_migrations()
