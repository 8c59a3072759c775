import shutil

import pytest
import sqlalchemy as sa
from columns import DATABASES, alchemy_engine
from support import ROOT, run_python

# Alembic's own templates, with only the metadata and the URL filled in.
PROJECT = """
import pathlib, sortid, sys
import sqlalchemy as sa
from columns import CASES
from sortid.sqlalchemy import IdType
from alembic import command, config

metadata = sa.MetaData()
for n, (spec, column_form, *_) in enumerate(CASES):
    key = sa.Column("id", IdType(spec, column_form), primary_key=True)
    sa.Table(f"migrated{n}", metadata, key, sa.Column("parent", sa.ForeignKey(key)))

settings = config.Config("alembic.ini")
command.init(settings, "migrations")
env = pathlib.Path("migrations/env.py")
ours = ("migrated", "sortid_leases")
imports = "from __main__ import ours, metadata as target_metadata"
source = env.read_text().replace("target_metadata = None", imports)
# Other tests have tables in this database. A user's own render_item must still be called.
options = "include_name=lambda name, kind, _: kind != 'table' or name.startswith(ours), "
options += "render_item=lambda kind, *_: print('rendering', kind) or False, "
env.write_text(source.replace("connection=connection,", "connection=connection, " + options))
settings = config.Config("alembic.ini")
settings.set_main_option("sqlalchemy.url", sys.argv[1])

with sortid.lease("sonyflake machine=lease", sa.create_engine(sys.argv[1])) as held:
    held.ready()
command.revision(settings, autogenerate=True)
command.upgrade(settings, "head")
command.check(settings)
command.downgrade(settings, "base")
"""


@pytest.mark.parametrize("database", DATABASES)
def test_the_first_migration_runs_and_leaves_nothing_to_migrate(database, tmp_path, request):
    url = "sqlite:///db" if database == "sqlite" else str(alchemy_engine(database).url)
    set_up = f"import sys; sys.path.append({str(request.path.parent)!r})\n"
    printed = run_python(set_up + PROJECT, url, cwd=tmp_path)
    assert "rendering type" in printed and "No new upgrade operations" in printed
    (migration,) = tmp_path.glob("migrations/versions/*.py")
    assert "sortid_leases" not in migration.read_text()


def test_the_example_migrates_to_the_tables_that_the_examples_share(tmp_path):
    server = alchemy_engine("postgresql")
    with server.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        for name in ("by_alembic", "by_hand"):
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
    server.dispose()
    shutil.copytree(ROOT / "examples/fastapi", tmp_path, dirs_exist_ok=True)
    commands = """
        from alembic.config import main
        main(["revision", "--autogenerate"])
        main(["upgrade", "head"])
    """
    run_python(commands, cwd=tmp_path, DATABASE_URL=str(server.url.set(database="by_alembic")))

    def columns(database, script="SELECT 1"):
        engine = sa.create_engine(server.url.set(database=database), poolclass=sa.NullPool)
        query = (
            "SELECT table_name, column_name, data_type, is_nullable, column_default FROM "
            "information_schema.columns WHERE table_name IN ('customers', 'orders') ORDER BY 1, 2"
        )
        with engine.connect() as connection:
            connection.exec_driver_sql(script)
            return connection.exec_driver_sql(query).all()

    assert columns("by_alembic") == columns("by_hand", (ROOT / "examples/schema.sql").read_text())
