"""One id against the bare functions that bench/floor/run builds."""

from threading import Thread

from measure import best_of, calls_of, report

SETUP = """
from bare import ulid as bare_ulid, uuid as bare_uuid
from sortid import scheme, ulid
uuid7_text = scheme("uuid7 form=text")
"""

Thread().start()  # from here on, each ordered id pays for the lock
for case, our_call, bare_call in (
    ("ulid(), with threads", "ulid()", "bare_ulid()"),
    ("uuid7 as text, with threads", "uuid7_text()", "bare_uuid()"),
):
    ours, bare = best_of(500, calls_of(our_call, SETUP), calls_of(bare_call, SETUP))
    report(case, "ns", ours, "the floor", bare, 0.8)
