import pytest
from columns import DATABASES, alchemy_engine
from support import run_page

# The page's Django model needs a project around it, and its table.
PROJECT = """
import django, django.conf, django.db.models
django.conf.settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    INSTALLED_APPS=["example"],
)
django.setup()

def create_table(sender, **_):
    with django.db.connection.schema_editor() as editor:
        editor.create_model(sender)

django.db.models.signals.class_prepared.connect(create_table, weak=False)
"""


def test_the_examples_of_the_frameworks_page(tmp_path):
    (tmp_path / "example.py").touch()
    run_page("python-frameworks.md", PROJECT, cwd=tmp_path)


@pytest.mark.parametrize("database", DATABASES)
def test_the_guide_to_moving_a_table(database, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", str(alchemy_engine(database).url))
    run_page("moving-a-table.md")
