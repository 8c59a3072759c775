"""A project of two apps moves from UUIDField to IdField, with Django's own commands."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

KEY = "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"
FILES = {
    "settings.py": """INSTALLED_APPS = ["clubs", "players"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
""",
    "clubs/models.py": """from django.db.models import Model, UUIDField
from sortid.django import IdField
class Club(Model):
    id = UUIDField(primary_key=True)
""",
    "players/models.py": """from django.db import models
class Player(models.Model):
    club = models.ForeignKey("clubs.Club", models.CASCADE, db_constraint=False)
""",
}


def test_other_apps_keys_follow_or_stop_the_move(tmp_path):
    def manage(*arguments):
        command = [sys.executable, "-B", "-m", "django", *arguments, "--settings=settings"]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    def query(sql):
        with closing(sqlite3.connect(tmp_path / "db")) as database, database:
            return database.execute(sql).fetchall()

    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    manage("makemigrations", "clubs", "players")
    manage("migrate")
    query(f"INSERT INTO clubs_club VALUES ('{KEY.replace('-', '')}')")
    query("INSERT INTO players_player SELECT 1, id FROM clubs_club")
    moved = FILES["clubs/models.py"].replace("UUIDField(", 'IdField("uuid7 accept=any", ')
    (tmp_path / "clubs/models.py").write_text(moved)
    manage("makemigrations")

    assert 'UPDATE "clubs_club"' in manage("sqlmigrate", "clubs", "0002").stdout
    assert manage("migrate").stderr == ""
    assert "players.Player.club refers to it" in manage("migrate", "clubs", "0001").stderr
    assert query("SELECT c.id, club_id FROM clubs_club c, players_player") == [(KEY, KEY)]
