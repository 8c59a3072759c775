import os

import pymysql
from columns import server

pymysql.install_as_MySQLdb()


def database(kind):
    if kind == "sqlite":
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    url = server(kind)
    return {
        "ENGINE": f"django.db.backends.{kind.replace('mariadb', 'mysql')}",
        "NAME": "matrix",
        "USER": url.username,
        "HOST": url.hostname,
        "PORT": url.port,
    }


class Router:
    """Sends the admin's and the serializers' queries to the database under test."""

    alias = "default"

    def db_for_read(self, model, **hints):
        return Router.alias

    db_for_write = db_for_read


DATABASES = {kind: database(kind) for kind in os.environ["MATRIX_DATABASES"].split()}
DATABASES["default"] = database("sqlite")
DATABASE_ROUTERS = ["settings.Router"]
CONTRIB = ["admin", "auth", "contenttypes", "messages", "sessions"]
INSTALLED_APPS = [*(f"django.contrib.{name}" for name in CONTRIB), "rest_framework", "pairs"]
MIGRATION_MODULES = dict.fromkeys(CONTRIB)
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": PROCESSORS},
    }
]
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
}
SILENCED_SYSTEM_CHECKS = ["sortid.W002", "sortid.W003"]
ROOT_URLCONF = "pairs.urls"
STATIC_URL = "static/"
SECRET_KEY = "test"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
