"""For gunicorn and Celery. Each worker prints a line of JSON with its pid and some ids."""

import json
import os
import sys
import time

import sortid

for folder in ("/", "/tmp", "/var/tmp", os.path.expanduser("~"), os.environ["SORTID_STATE_DIR"]):
    assert os.statvfs(folder).f_flag & os.ST_RDONLY, folder

held = sortid.lease("snowflake datacenter=lease worker=lease", os.environ["STORE"])


def make_ids():
    os.write(1, f"ids {json.dumps([os.getpid(), held.scheme.many(100)])}\n".encode())
    time.sleep(0.05)  # so that the next request goes to another worker


def application(environ, start_response):
    make_ids()
    start_response("204 No Content", [])
    return []


if "celery" in sys.modules:
    from celery import Celery

    app = Celery(broker=os.environ["BROKER"])
    app.task(make_ids, name="make_ids")
