"""TLS, passwords and privileges, as each store offers them."""

import contextlib
import re
import shutil
import ssl
import subprocess
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import pytest
import yaml
from servers import eventually
from stores import Etcd, encode, unused_port

PASSWORD = "s3cret/@:?%word"
LEASED = ["--state", "{state}", "--lease-time", "2s", "ids=snowflake worker=lease"]


@pytest.fixture
def certificates(tmp_path):
    """Two unrelated self-signed ones. etcd's gateway refuses those that have a common name."""
    for name in ("trusted", "stranger"):
        command = f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
            -subj /O={name} -addext subjectAltName=IP:127.0.0.1
            -keyout {name}.key -out {name}.crt"""
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    return tmp_path


def assert_kept_out(server, reason):
    server.logged(f"the lease store cannot be read: .*({reason})")
    assert "s3cret" not in server.log + server.get("/readyz").message


@pytest.mark.xdist_group("postgresql-access")
def test_postgresql_with_tls_a_password_and_few_privileges(postgresql, start, certificates):
    for suffix in ("crt", "key"):
        copy = shutil.copy(certificates / f"trusted.{suffix}", postgresql.data / f"server.{suffix}")
        shutil.chown(copy, postgresql.data.owner())
    rules = postgresql.data / "pg_hba.conf"
    ours = "hostssl all app 127.0.0.1/32 scram-sha-256\nhost all app all reject\n"
    rules.write_text(ours + rules.read_text())
    postgresql.sql("CREATE DATABASE guarded")
    postgresql.sql(f"CREATE ROLE app LOGIN PASSWORD '{PASSWORD}'")
    postgresql.sql("REVOKE CREATE ON SCHEMA public FROM public", "guarded")
    postgresql.sql("ALTER SYSTEM SET ssl = on")
    postgresql.sql("SELECT pg_reload_conf()")
    eventually(lambda: postgresql.sql("SHOW ssl") == "on")

    def url(user, authority="trusted"):
        tls = f"sslmode=verify-full&sslrootcert={certificates}/{authority}.crt"
        return f"{postgresql.url(user=user, database='guarded')}?{tls}"

    with_password = f"app:{quote(PASSWORD, safe='')}"
    server = start("--lease", url(with_password), *LEASED)
    assert_kept_out(server, "permission denied")
    manual = (Path(__file__).parents[2] / "docs/leases.md").read_text()
    postgresql.sql(manual.split("```sql")[1].split("```")[0].replace("sortidd", "app"), "guarded")
    assert server.ready().ids()
    assert "s3cret" not in Path(f"/proc/{server.process.pid}/cmdline").read_text()

    assert start(*LEASED, env={"SORTIDD_LEASE": url("app"), "PGPASSWORD": PASSWORD}).ready().ids()
    assert_kept_out(start("--lease", url("app:s3cret-but-wrong"), *LEASED), "password auth")
    assert_kept_out(start("--lease", url(with_password, "stranger"), *LEASED), "certificate")


def test_etcd_without_its_gateway_is_told_how_to_turn_it_on(start, tmp_path):
    port, peer = unused_port(), f"http://127.0.0.1:{unused_port()}"
    settings = {
        "name": "alone",
        "data-dir": str(tmp_path / "etcd"),
        "listen-client-urls": f"http://127.0.0.1:{port}",
        "advertise-client-urls": f"http://127.0.0.1:{port}",
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"alone={peer}",
    }

    @contextlib.contextmanager
    def etcd_with(line: str) -> Iterator[None]:
        (tmp_path / "etcd.yaml").write_text(yaml.safe_dump(settings) + line)
        command = ["etcd", "--config-file", tmp_path / "etcd.yaml"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as member:
            try:
                yield
            finally:
                member.kill()

    server = start("--lease", f"etcd://127.0.0.1:{port}", *LEASED)
    with etcd_with("enable-grpc-gateway: false"):
        advice = re.search("add '(.*)' to that file", server.logged("answered 404.*\n")[0])
    assert advice
    with etcd_with(advice[1]):
        assert server.ready().ids()


def test_etcd_with_tls_a_password_and_a_prefix(start, refusal, certificates):
    crt, key = certificates / "trusted.crt", certificates / "trusted.key"
    tls = ssl.create_default_context(cafile=crt)
    tls.load_cert_chain(crt, key)
    options = [f"--cert-file={crt}", f"--key-file={key}", f"--trusted-ca-file={crt}"]
    options += ["--client-cert-auth", "--bcrypt-cost=4"]
    with contextlib.closing(Etcd(certificates, 1, options, tls)) as etcd:
        keys = {"key": encode("/team/ids/"), "range_end": encode("/team/ids0")}
        for user in ("root", "app"):
            etcd.call("auth/user/add", {"name": user, "password": PASSWORD})
            etcd.call("auth/role/add", {"name": user})
            etcd.call("auth/user/grant", {"user": user, "role": user})
        etcd.call("auth/role/grant", {"name": "app", "perm": {"permType": "READWRITE", **keys}})
        etcd.call("auth/enable", {})

        def url(user, prefix="/team/ids", authority=crt, identity=f"&cert={crt}&key={key}"):
            return f"etcds://{user}@127.0.0.1:{etcd.ports[0]}{prefix}?cacert={authority}{identity}"

        with_password = f"app:{quote(PASSWORD, safe='')}"
        server = start("--lease", url(with_password), *LEASED).ready()
        from_environment = {"SORTIDD_LEASE": url("app"), "SORTIDD_ETCD_PASSWORD": PASSWORD}
        assert start(*LEASED, env=from_environment).ready().ids()
        assert "SORTIDD_ETCD_PASSWORD" in refusal("--lease", url("app"), *LEASED)
        for wrong, reason in [
            (url("app:s3cret-but-wrong"), "authentication failed"),
            (url(with_password, prefix=""), "permission denied"),
            (url(with_password, authority=certificates / "stranger.crt"), "certificate"),
            (url(with_password, identity=""), "SSL|peer"),
        ]:
            assert_kept_out(start("--lease", wrong, *LEASED), reason)

        # Setting a password, even the same one, voids the user's tokens.
        root = etcd.call("auth/authenticate", {"name": "root", "password": PASSWORD})
        etcd.headers = {"Authorization": root["token"]}
        etcd.call("auth/user/changepw", {"name": "app", "password": PASSWORD})
        granted = {"name": "ids", "result": "granted"}
        before = server.metric("lease_attempts_total", **granted)
        eventually(lambda: server.metric("lease_attempts_total", **granted) > before + 1)
