from typing import Any

from django.db import migrations
from django.db.models import Q


def forget_readings(apps: Any, schema_editor: Any) -> None:
    """Take back what version 0.1.0's rules read. An upgrade ends by reading what is unread."""
    apps.get_model("evaluation", "Answer").objects.filter(
        Q(setup__format="agree", unit__correct=None)
        | Q(setup__format="choice", unit__options__1__isnull=False),
        method="rules",
    ).update(outcome="")


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0003_sittings_and_inherited_ratings"),
    ]

    operations = [
        migrations.RunPython(forget_readings, migrations.RunPython.noop),
    ]
