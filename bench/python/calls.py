"""Single calls and batches, as a user writes them."""

from threading import Thread

from measure import UNROLLED, Trial, best_of, calls_of, is_wanted, report, with_version

BATCH = 1000
SETUP = f"""
import sortid, c_uuid_v7, uuid_utils, uuid_utils.compat, ulid as python_ulid
from sortid import druuid, ksuid, objectid, ulid, uuid, uuid7
from bson import ObjectId
from cyksuid.v2 import ksuid as cy_ksuid, parse as cy_parse
from ulid_transform import ulid_now
uuid7_text, uuid4_text = sortid.scheme("uuid7 form=text"), sortid.scheme("uuid4 form=text")
c_compat_uuid7, c_uuid7, CUUID = c_uuid_v7.compat.uuid7, c_uuid_v7.uuid7, c_uuid_v7.UUID
utils_compat_uuid7 = uuid_utils.compat.uuid7
utils_uuid7, utils_uuid4, ULID = uuid_utils.uuid7, uuid_utils.uuid4, python_ulid.ULID
{", ".join(f"uuid_{n}" for n in range(UNROLLED))} = uuid7_text.many({UNROLLED})
{", ".join(f"ksuid_{n}" for n in range(UNROLLED))} = ksuid.many({UNROLLED})
"""

# The row, our call, the peer, its call, and the ratio to reach. {n} picks one of the sample ids.
AGAINST_PEERS = [
    ("uuid7() as uuid.UUID", "uuid7()", "c-uuid-v7", "c_compat_uuid7()", 4),
    ("uuid7() as uuid.UUID", "uuid7()", "uuid-utils", "utils_compat_uuid7()", 4),
    ("uuid7 as text", "uuid7_text()", "c-uuid-v7", "str(c_uuid7())", 1),
    ("uuid7 as text", "uuid7_text()", "uuid-utils", "str(utils_uuid7())", 4),
    ("uuid4 as text", "uuid4_text()", "uuid-utils", "str(utils_uuid4())", 4),
    ("ulid()", "ulid()", "ulid-transform", "ulid_now()", 1),
    ("ulid()", "ulid()", "python-ulid", "str(ULID())", 50),
    ("ksuid()", "ksuid()", "cyksuid", "str(cy_ksuid())", 12),
    ("objectid()", "objectid()", "pymongo", "str(ObjectId())", 25),
    ("parse of a UUID", "uuid.parse(uuid_{n})", "c-uuid-v7", "CUUID(uuid_{n})", 1.3),
    ("parse of a KSUID", "ksuid.parse(ksuid_{n})", "cyksuid", "cy_parse(ksuid_{n})", 3),
]
IN_BATCHES = [
    ("ulid", "ulid"),
    ("uuid7 as text", "uuid7_text"),
    ("uuid7 as uuid.UUID", "uuid7"),
    ("druuid", "druuid"),
]


def trial_of(call: str, ids_per_call: int = 1) -> Trial:
    return calls_of(call, SETUP, ids_per_call)


def compare(case: str, our_call: str, peer: str, their_call: str, target: float | None) -> None:
    if is_wanted(case):
        ours, theirs = best_of(200, trial_of(our_call), trial_of(their_call))
        report(case, "ns", ours, with_version(peer), theirs, target)


def run() -> None:
    for row in AGAINST_PEERS:
        compare(*row)
    for name, scheme in IN_BATCHES:
        if is_wanted(case := f"many({BATCH}) of {name}"):
            batch, single = trial_of(f"{scheme}.many({BATCH})", BATCH), trial_of(f"{scheme}()")
            ours, theirs = best_of(200, batch, single)
            report(case, "ns", ours, "single calls", theirs, 2)
    Thread().start()  # from here on, each ordered id pays for the lock
    for case, our_call, peer, their_call, _ in AGAINST_PEERS:
        if case in ("uuid7 as text", "ulid()") and peer != "python-ulid":
            compare(f"{case}, once a second thread has run", our_call, peer, their_call, None)
