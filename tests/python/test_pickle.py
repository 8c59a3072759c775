"""Stored pickles load for good, and a state=none scheme makes ids only from its own memory."""

import copy
import multiprocessing
import operator
import pickle
from pathlib import Path

import pytest
from support import ULID, run_python

import sortid

# Release 0.1.0 wrote v1.pickle. Each file is a list of (scheme, Id) for these rows.
FIXTURES = Path(__file__).parent / "fixtures"
STORED = [
    ("ulid", ULID),
    ("druuid form=base36", "2cnpvvfkm56ed"),
    ("snowflake worker=7", "1541815603606036480"),
    ("snowflake worker=7 state=none", "1541815603606036480"),
    ("ticket state=none", "42"),
]


def load(name: str) -> list[tuple[sortid.Scheme[object], sortid.Id[object]]]:
    pairs = pickle.loads((FIXTURES / name).read_bytes())
    assert [(scheme.spec, str(id)) for scheme, id in pairs] == STORED
    assert all(scheme.parse(str(id)) == id for scheme, id in pairs)
    return pairs


def test_version_1_loads_and_makes_ids() -> None:
    assert all(scheme.is_valid(scheme()) for scheme, _ in load("v1.pickle"))


def test_version_2_loads_and_state_none_only_reads() -> None:
    schemes = [scheme for scheme, _ in load("v2.pickle")]
    assert all(scheme.is_valid(scheme()) for scheme in schemes[:3])
    # Neither a local scheme of the same spec nor another round trip may revive one.
    for scheme in schemes[3:]:
        sortid.scheme(scheme.spec)()
        for stranded in (scheme, pickle.loads(pickle.dumps(scheme))):
            with pytest.raises(sortid.StateError, match="state=none"):
                stranded()
            with pytest.raises(sortid.StateError):
                stranded.many(2)


def test_other_schemes_are_still_pickled_as_version_1() -> None:
    assert pickle.dumps(sortid.ulid, 0).startswith(b"csortid\nscheme\n")


def test_copies_in_one_process_count_on() -> None:
    tickets = sortid.scheme("ticket name=copies state=none")
    copies = [tickets, copy.copy(tickets), copy.deepcopy(tickets)]
    copies.append(pickle.loads(pickle.dumps(tickets)))
    assert [each() for each in copies] == [1, 2, 3, 4]


def test_an_id_does_not_smuggle_its_scheme() -> None:
    id = sortid.scheme("ticket state=none").parse(42)
    source = """
        import pickle, sys, sortid
        id = pickle.loads(bytes.fromhex(sys.argv[1]))
        try:
            id.__reduce__()[1][0]()
        except sortid.StateError:
            print(id.next())
    """
    assert run_python(source, pickle.dumps(id).hex()) == "43\n"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_makes_ids_only_if_it_was_forked_after_the_scheme(method: str) -> None:
    earlier = sortid.scheme(f"ticket name=before-{method} state=none")
    with multiprocessing.get_context(method).Pool(1) as pool:
        later = sortid.scheme(f"ticket name=after-{method} state=none")
        assert (earlier(), later()) == (1, 1)
        assert pool.apply(operator.methodcaller("parse", 1), [later]) == later.parse(1)
        for refused in [later] if method == "fork" else [earlier, later]:
            with pytest.raises(sortid.StateError):
                pool.apply(refused)
        if method == "fork":
            assert (pool.apply(earlier), earlier()) == (2, 3)
        # Back at home, it makes ids again.
        assert pool.apply(copy.copy, [later])() == 2
