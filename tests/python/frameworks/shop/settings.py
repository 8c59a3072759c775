from columns import server


def on_server(engine, database):
    url = server(database)
    return {
        "ENGINE": f"django.db.backends.{engine}",
        "NAME": "sortid",
        "USER": url.username,
        "HOST": url.hostname,
        "PORT": url.port,
    }


DATABASES = {
    "default": {},
    "sqlite": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"},
    "postgresql": on_server("postgresql", "postgresql"),
    "mariadb": on_server("mysql", "mariadb"),
}
INSTALLED_APPS = ["shop"]
MIGRATION_MODULES = {"shop": "shop_migrations"}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
