import copy
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.models import Group
from django.db import connection, transaction
from django.test import TestCase, TransactionTestCase

from .models import MADE_WHILE_LOADING, Member, Visit


class Cases:
    def test_a_first_id_in_a_transaction_that_has_written_and_rolls_back(self):
        with transaction.atomic():
            Group.objects.create(name="writes first")
            undone = Member.objects.create(username="ada").id
            transaction.set_rollback(True)
        assert undone < Visit.objects.create().id

    async def test_an_async_view(self):
        unsaved, saved = (await self.async_client.get("/visit")).json()
        assert unsaved < saved == (await Visit.objects.aget()).id

    def test_an_instance_from_loading_gets_its_ids_when_it_is_saved(self):
        visit = copy.copy(MADE_WHILE_LOADING)
        assert visit.id is None
        visit.save()
        assert visit.id < Visit.objects.get().receipt

    def test_threads(self):
        with ThreadPoolExecutor(4) as pool:
            visits = list(pool.map(lambda _: Visit(), range(200)))
        assert len({visit.id for visit in Visit.objects.bulk_create(visits)}) == 200


class InTransaction(Cases, TestCase):
    pass


class WithFlush(Cases, TransactionTestCase):
    def test_the_models_share_a_lease_in_the_test_database(self):
        assert Member().id < Visit().id
        if connection.vendor != "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("SELECT count(*) FROM sortid_leases")
                assert cursor.fetchone() == (1,)
