import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0014_criterion_types"),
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
                    ("judge", "Judge"),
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
            name="Judge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("parameters", models.JSONField(blank=True, default=dict)),
                ("omit", models.JSONField(blank=True, default=list)),
                ("instructions", models.TextField(blank=True)),
                ("criteria", models.JSONField(blank=True, default=list)),
                ("margin", models.FloatField(default=0.2)),
                ("min", models.FloatField(blank=True, null=True)),
                ("max", models.FloatField(blank=True, null=True)),
                (
                    "better",
                    models.CharField(
                        blank=True,
                        choices=[("higher", "Higher"), ("lower", "Lower"), ("same", "Same")],
                        max_length=6,
                    ),
                ),
                (
                    "endpoint",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="evaluation.endpoint",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judges",
                        to="evaluation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="JudgeCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("run", models.CharField(db_index=True, max_length=32)),
                ("expires_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                ("messages", models.JSONField(null=True)),
                ("reply", models.TextField(blank=True)),
                ("returned_model", models.TextField(blank=True)),
                ("prompt_tokens", models.PositiveIntegerField(null=True)),
                ("completion_tokens", models.PositiveIntegerField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judge_calls",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.answer",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JudgeVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("is_current", models.BooleanField(default=False)),
                ("model", models.CharField(max_length=200)),
                ("parameters", models.JSONField(blank=True, default=dict)),
                ("instructions", models.TextField(blank=True)),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="evaluation.judge",
                    ),
                ),
            ],
            options={
                "ordering": ["judge_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="JudgeRating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("part", models.CharField(blank=True, max_length=200)),
                ("value", models.FloatField(null=True)),
                ("data", models.JSONField(blank=True, null=True)),
                ("reason", models.TextField(blank=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judge_ratings",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "call",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.judgecall",
                    ),
                ),
                (
                    "criterion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judge_ratings",
                        to="evaluation.criterion",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="evaluation.judgeversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JudgePreference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "winner",
                    models.CharField(
                        blank=True,
                        choices=[("a", "A"), ("b", "B"), ("tie", "Tie"), ("both_bad", "Both Bad")],
                        max_length=8,
                    ),
                ),
                ("left", models.CharField(choices=[("a", "A"), ("b", "B")], max_length=1)),
                (
                    "answer_a",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "answer_b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "call",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.judgecall",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="preferences",
                        to="evaluation.judgeversion",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="judgecall",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="calls",
                to="evaluation.judgeversion",
            ),
        ),
        migrations.AddConstraint(
            model_name="judge",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_judge_for_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="judgeversion",
            constraint=models.UniqueConstraint(
                fields=("judge", "number"), name="one_judge_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="judgeversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("judge",),
                name="one_current_version",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgerating",
            constraint=models.UniqueConstraint(
                fields=("version", "answer", "criterion", "part"), name="one_judge_rating"
            ),
        ),
        migrations.AddConstraint(
            model_name="judgepreference",
            constraint=models.CheckConstraint(
                condition=models.Q(("answer_a__lt", models.F("answer_b"))),
                name="judgepreference_is_in_id_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgepreference",
            constraint=models.UniqueConstraint(
                fields=("version", "answer_a", "answer_b", "left"), name="one_judge_preference"
            ),
        ),
        migrations.AddConstraint(
            model_name="judgecall",
            constraint=models.UniqueConstraint(
                condition=models.Q(("second", None)),
                fields=("version", "answer"),
                name="one_call_for_an_answer",
            ),
        ),
        migrations.AddConstraint(
            model_name="judgecall",
            constraint=models.UniqueConstraint(
                fields=("version", "answer", "second"), name="one_call_for_a_pair"
            ),
        ),
    ]
