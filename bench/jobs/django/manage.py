"""A Django project whose whole interface is the stock admin. It runs in the folder that holds its data."""

import sys

from django.conf import settings
from django.core.management import execute_from_command_line

CONTRIB = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
MIDDLEWARE = ["contrib.sessions.middleware.SessionMiddleware", "middleware.csrf.CsrfViewMiddleware",
              "contrib.auth.middleware.AuthenticationMiddleware", "contrib.messages.middleware.MessageMiddleware"]
PROCESSORS = ["template.context_processors.request", "contrib.auth.context_processors.auth",
              "contrib.messages.context_processors.messages"]

settings.configure(
    DEBUG=True,
    SECRET_KEY="only for a benchmark on loopback",
    ROOT_URLCONF="shop.admin",
    INSTALLED_APPS=[f"django.contrib.{name}" for name in CONTRIB] + ["shop"],
    MIDDLEWARE=[f"django.{name}" for name in MIDDLEWARE],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True,
                "OPTIONS": {"context_processors": [f"django.{name}" for name in PROCESSORS]}}],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    STATIC_URL="/static/",
    MEDIA_ROOT="media",
    # Cookies ignore ports, and Wagtail is on the same host.
    SESSION_COOKIE_NAME="shop_session",
    CSRF_COOKIE_NAME="shop_csrf",
)
execute_from_command_line(sys.argv)
