import pytest

# A Django project, which test_django_matrix.py runs under its own settings.
collect_ignore = ["frameworks/matrix"]


@pytest.fixture(autouse=True, scope="session")
def private_state_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SORTID_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        yield
