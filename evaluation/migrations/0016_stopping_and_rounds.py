import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0015_judges"),
    ]

    operations = [
        migrations.AddField(
            model_name="assessor",
            name="practised_earlier",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="setup",
            name="is_kept",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="study",
            name="is_answered",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="study",
            name="look_rank",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="previous_round",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="next_rounds",
                to="evaluation.study",
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="round_number",
            field=models.PositiveIntegerField(default=1, editable=False),
        ),
        migrations.AddField(
            model_name="study",
            name="series_title",
            field=models.CharField(blank=True, editable=False, max_length=200),
        ),
        migrations.AddField(
            model_name="study",
            name="units_to_rate",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="A budget: only so many units are judged, the first of the seeded order.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1)],
            ),
        ),
        migrations.AddField(
            model_name="system",
            name="is_dealt",
            field=models.BooleanField(default=True, editable=False),
        ),
        migrations.AddField(
            model_name="system",
            name="is_kept",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="activity",
            name="action",
            field=models.CharField(
                choices=[
                    ("create", "Create"),
                    ("copy", "Copy"),
                    ("round", "Round"),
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
            name="Look",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("units", models.PositiveIntegerField()),
                ("level", models.FloatField()),
                ("taken_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retired", models.JSONField(default=list)),
                ("assessors", models.ManyToManyField(related_name="+", to="evaluation.assessor")),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="LookFinding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("shared_units", models.PositiveIntegerField()),
                ("difference", models.FloatField(null=True)),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                ("verdict", models.CharField(max_length=10)),
                (
                    "look",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="evaluation.look",
                    ),
                ),
                (
                    "system_a",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="evaluation.system",
                    ),
                ),
                (
                    "system_b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="evaluation.system",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Stopping",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "question",
                    models.CharField(
                        choices=[("best", "Best"), ("baseline", "Baseline")],
                        default="best",
                        max_length=10,
                    ),
                ),
                ("on_votes", models.BooleanField(default=False)),
                ("margin", models.FloatField(default=0)),
                ("rate_everything", models.BooleanField(default=False)),
                ("units", models.JSONField(default=list, editable=False)),
                (
                    "baseline",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="evaluation.system",
                    ),
                ),
                (
                    "criterion",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evaluation.criterion",
                    ),
                ),
                (
                    "setup",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evaluation.setup",
                    ),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="look",
            name="stopping",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="looks",
                to="evaluation.stopping",
            ),
        ),
        migrations.AddConstraint(
            model_name="look",
            constraint=models.UniqueConstraint(fields=("stopping", "number"), name="one_look"),
        ),
    ]
