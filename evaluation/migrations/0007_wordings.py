"""Adds the table of earlier wordings, which judgments point to."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0006_retired_units"),
    ]

    operations = [
        migrations.AlterField(
            model_name="activity",
            name="action",
            field=models.CharField(
                choices=[
                    ("create", "Create"),
                    ("copy", "Copy"),
                    ("delete", "Delete"),
                    ("design", "Design"),
                    ("load", "Load"),
                    ("edit", "Edit"),
                    ("paste", "Paste"),
                    ("read", "Read"),
                    ("remove", "Remove"),
                    ("generate", "Generate"),
                    ("set_aside", "Set Aside"),
                    ("draft", "Draft"),
                    ("invite", "Invite"),
                    ("revoke", "Revoke"),
                    ("release", "Release"),
                    ("exclude", "Exclude"),
                    ("include", "Include"),
                    ("export", "Export"),
                    ("withdraw", "Withdraw"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rating", "Rating"),
                            ("preference", "Preference"),
                            ("opinion", "Opinion"),
                            ("review", "Review"),
                            ("background", "Background"),
                        ],
                        max_length=10,
                    ),
                ),
                ("number", models.PositiveIntegerField(null=True)),
                ("edition", models.PositiveIntegerField(null=True)),
                ("question", models.TextField(blank=True)),
                ("labels", models.JSONField(blank=True, default=dict)),
                ("guidelines", models.TextField(blank=True)),
                ("replaced_at", models.DateTimeField(null=True)),
                (
                    "background",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wordings",
                        to="evaluation.background",
                    ),
                ),
                (
                    "criterion",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wordings",
                        to="evaluation.criterion",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wordings",
                        to="evaluation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="opinion",
            name="wording",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="evaluation.wording",
            ),
        ),
        migrations.AddField(
            model_name="preference",
            name="wording",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="evaluation.wording",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="wording",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="evaluation.wording",
            ),
        ),
    ]
