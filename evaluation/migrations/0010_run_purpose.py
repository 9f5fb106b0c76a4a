from typing import Any

from django.db import migrations, models

FLAGS = {"choice_reading": "reads", "drafts": "drafts"}


def name_purposes(apps: Any, editor: Any) -> None:
    runs = apps.get_model("evaluation", "GenerationRun").objects
    for purpose, flag in FLAGS.items():
        runs.filter(**{flag: True}).update(purpose=purpose)
    # PostgreSQL alters no table whose rows still wait for their foreign keys to be checked.
    editor.connection.check_constraints(["evaluation_generationrun"])


def set_flags(apps: Any, editor: Any) -> None:
    runs = apps.get_model("evaluation", "GenerationRun").objects
    for purpose, flag in FLAGS.items():
        runs.filter(purpose=purpose).update(**{flag: True})
    editor.connection.check_constraints(["evaluation_generationrun"])


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0009_criterion_type")]

    operations = [
        migrations.AddField(
            "generationrun", "purpose", models.CharField(default="answers", max_length=20)
        ),
        migrations.RunPython(name_purposes, set_flags),
        migrations.RemoveField("generationrun", "reads"),
        migrations.RemoveField("generationrun", "drafts"),
    ]
