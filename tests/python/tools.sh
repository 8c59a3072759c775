# shellcheck shell=bash
# Needs scripts/lib.sh.

need_python_tools() {
    # mysqlclient has no wheel for Linux.
    need_debian build-essential libmariadb-dev pkg-config python3-dev
    need_venv python-tests -r "$ROOT/tests/python/requirements.txt"
}
