import secrets
from typing import Any

from django.db import migrations


def make_secret_key(apps: Any, editor: Any) -> None:
    """Make the key at once, since it tells whose a backup is."""
    keys = apps.get_model("accounts", "SecretKey").objects
    keys.get_or_create(pk=1, defaults={"value": secrets.token_urlsafe(50)})


class Migration(migrations.Migration):
    dependencies = [("annotate", "0001_initial"), ("accounts", "0001_initial")]
    operations = [migrations.RunPython(make_secret_key, migrations.RunPython.noop)]
