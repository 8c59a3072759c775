from datetime import datetime, timedelta, timezone

import freezegun
import pytest
import time_machine
from support import ULID, ULID_MS, moment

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
