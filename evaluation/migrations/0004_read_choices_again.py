from typing import Any

from django.db import migrations

from evaluation.asking.choices import read_stored

_READING = ("outcome", "undecided")


def read_again(apps: Any, schema_editor: Any) -> None:
    """Give the replies that version 0.1.0's rules read the present reading."""
    answers = apps.get_model("evaluation", "Answer").objects
    for study in apps.get_model("evaluation", "Study").objects.all():
        by_rules = answers.filter(unit__study=study, method="rules").exclude(outcome="")
        changed = []
        for answer in by_rules.select_related("unit", "setup").iterator():
            reading = read_stored(answer)
            if any(getattr(answer, name) != reading[name] for name in _READING):
                changed.append(answers.model(pk=answer.pk, **{n: reading[n] for n in _READING}))
        answers.bulk_update(changed, _READING, batch_size=200)
        if changed:
            study.activities.create(action="read", by="upgrade", details={"answers": len(changed)})


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0003_sittings_and_inherited_ratings"),
    ]

    operations = [
        migrations.RunPython(read_again, migrations.RunPython.noop),
    ]
