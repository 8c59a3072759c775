from datetime import datetime, timedelta, timezone

import freezegun
import pytest
import time_machine
from support import ULID, ULID_MS, moment, run_python

import sortid
from sortid.testing import use_clock


@pytest.mark.parametrize(
    "freeze", [freezegun.freeze_time, lambda at: time_machine.travel(at, tick=False)]
)
def test_the_documented_line_follows_the_usual_tools(freeze):
    then = moment(ULID_MS)
    with use_clock(lambda: datetime.now(timezone.utc)), freeze(then) as frozen:
        assert sortid.ulid()[:10] == ULID[:10]
        for at in (then + timedelta(days=1), then):
            frozen.move_to(at)
            assert sortid.ulid.time(sortid.ulid()) == at


def test_a_leased_django_model_follows_the_clock_and_opens_no_database(tmp_path):
    program = """
        from datetime import datetime, timezone
        import django, django.conf
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": "db"}
        django.conf.settings.configure(DATABASES={"default": database})
        django.setup()
        from sortid.django import IdField
        from sortid.testing import use_clock

        class Order(django.db.models.Model):
            id = IdField("snowflake datacenter=lease worker=lease", lease=True, primary_key=True)
            class Meta:
                app_label = "shop"

        with use_clock(lambda: datetime(2024, 1, 1, tzinfo=timezone.utc)):
            print(Order().id)
    """
    assert int(run_python(program, cwd=tmp_path)) == (1704067200000 - 1288834974657) << 22
    assert list(tmp_path.iterdir()) == []
