import json
import os

DATABASES = {"default": json.loads(os.environ["CLUB_DATABASE"])}
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "staticfiles")),
    "club",
]
AUTH_USER_MODEL = "club.Member"
ROOT_URLCONF = "club.urls"
SECRET_KEY = "for tests"
ALLOWED_HOSTS = ["127.0.0.1"]
STATIC_URL, STATIC_ROOT = "static/", "static"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "loggers": {"sortid": {"handlers": ["console"], "level": "WARNING"}},
}
