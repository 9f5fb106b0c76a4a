from typing import Any

from django.db import migrations
from django.db.models import Min


def mark_later_browsers(apps: Any, schema_editor: Any) -> None:
    """Of the links of a participant with an id, only the first went to the browser that consented."""
    links = apps.get_model("accounts", "Link").objects.using(schema_editor.connection.alias)
    theirs = links.filter(assessor__participant__panel_id__gt="")
    firsts = theirs.values("assessor").annotate(first=Min("id")).values("first")
    theirs.exclude(id__in=firsts).update(is_guest=True)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_guest_links"),
    ]

    operations = [migrations.RunPython(mark_later_browsers, migrations.RunPython.noop)]
