import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.db import migrations, models

import evaluation.models.work


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("trial", models.PositiveSmallIntegerField(default=1)),
                ("text", models.TextField(blank=True)),
                ("option_order", models.TextField(blank=True)),
                ("outcome", models.CharField(blank=True, max_length=10)),
                (
                    "method",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("rules", "Rules"),
                            ("model", "Model"),
                            ("person", "Person"),
                            ("file", "File"),
                        ],
                        max_length=6,
                    ),
                ),
                ("undecided", models.BooleanField(default=False)),
                ("expected", models.TextField(blank=True)),
                ("explanation", models.TextField(blank=True)),
                ("own_names", models.JSONField(blank=True, null=True)),
                ("masked", models.BooleanField(blank=True, null=True)),
                ("thinking", models.TextField(blank=True)),
                ("messages", models.JSONField(blank=True, null=True)),
                ("parameters", models.JSONField(blank=True, null=True)),
                ("returned_model", models.TextField(blank=True)),
                ("finish_reason", models.TextField(blank=True)),
                ("prompt_tokens", models.PositiveIntegerField(blank=True, null=True)),
                ("completion_tokens", models.PositiveIntegerField(blank=True, null=True)),
                ("seconds", models.FloatField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Assessor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "token",
                    models.CharField(
                        default=evaluation.models.work.new_token,
                        editable=False,
                        max_length=24,
                        unique=True,
                    ),
                ),
                ("excluded", models.TextField(blank=True)),
                ("away", models.BooleanField(default=False)),
                ("is_lead", models.BooleanField(default=False)),
                ("attributes", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Criterion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("min", models.SmallIntegerField(default=1)),
                ("max", models.SmallIntegerField(default=5)),
                ("labels", models.JSONField(blank=True, default=dict)),
                ("description", models.TextField(blank=True)),
                ("is_default", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name_plural": "criteria",
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Setup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "format",
                    models.CharField(
                        choices=[("open", "Open"), ("choice", "Choice"), ("agree", "Agree")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("trials", models.PositiveSmallIntegerField(default=1)),
                ("temperature", models.FloatField(blank=True, null=True)),
                ("max_tokens", models.PositiveIntegerField(blank=True, null=True)),
                ("instructions", models.JSONField(blank=True, default=list)),
                ("system_prompt", models.TextField(blank=True)),
                ("template", models.TextField(blank=True)),
                ("shots", models.PositiveSmallIntegerField(default=0)),
                ("reasoning", models.BooleanField(default=False)),
                ("rated", models.BooleanField(default=True)),
                ("shuffle", models.BooleanField(default=True)),
                ("pass_mark", models.FloatField(blank=True, null=True)),
                ("country", models.CharField(blank=True, max_length=200)),
                ("is_default", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("base_url", models.CharField(max_length=500)),
                ("key_env", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("base_url", "key_env"), name="one_endpoint")
                ],
            },
        ),
        migrations.CreateModel(
            name="Opinion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("rated", "Rated"), ("cannot_judge", "Cannot Judge")],
                        default="rated",
                        max_length=12,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[("desk", "Desk"), ("file", "File")], default="desk", max_length=4
                    ),
                ),
                ("given_at", models.DateTimeField(blank=True, null=True)),
                ("seconds", models.FloatField(blank=True, null=True)),
                ("value", models.PositiveSmallIntegerField()),
                ("understood", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "assessor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="evaluation.assessor",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("rated", "Rated"), ("cannot_judge", "Cannot Judge")],
                        default="rated",
                        max_length=12,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[("desk", "Desk"), ("file", "File")], default="desk", max_length=4
                    ),
                ),
                ("given_at", models.DateTimeField(blank=True, null=True)),
                ("seconds", models.FloatField(blank=True, null=True)),
                (
                    "winner",
                    models.CharField(
                        blank=True,
                        choices=[("a", "A"), ("b", "B"), ("tie", "Tie"), ("both_bad", "Both Bad")],
                        max_length=8,
                    ),
                ),
                (
                    "left",
                    models.CharField(blank=True, choices=[("a", "A"), ("b", "B")], max_length=1),
                ),
                (
                    "answer_a",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "answer_b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "assessor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="evaluation.assessor",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("rated", "Rated"), ("cannot_judge", "Cannot Judge")],
                        default="rated",
                        max_length=12,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[("desk", "Desk"), ("file", "File")], default="desk", max_length=4
                    ),
                ),
                ("given_at", models.DateTimeField(blank=True, null=True)),
                ("seconds", models.FloatField(blank=True, null=True)),
                ("value", models.SmallIntegerField(null=True)),
                ("item", models.CharField(blank=True, max_length=200)),
                ("position", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "assessor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="%(class)ss",
                        to="evaluation.assessor",
                    ),
                ),
                (
                    "criterion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="evaluation.criterion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", models.JSONField()),
                ("given_at", models.DateTimeField(null=True)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "opinion",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="evaluation.opinion",
                    ),
                ),
                (
                    "preference",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="evaluation.preference",
                    ),
                ),
                (
                    "rating",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="evaluation.rating",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Settlement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.SmallIntegerField(null=True)),
                ("comment", models.TextField(blank=True)),
                ("lead", models.CharField(blank=True, max_length=200)),
                (
                    "origin",
                    models.CharField(
                        choices=[("desk", "Desk"), ("file", "File")], default="desk", max_length=4
                    ),
                ),
                ("given_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="settlements",
                        to="evaluation.answer",
                    ),
                ),
                (
                    "criterion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="settlements",
                        to="evaluation.criterion",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="setup",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="evaluation.setup",
            ),
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, max_length=100, unique=True)),
                (
                    "title",
                    models.CharField(blank=True, help_text="Assessors see this.", max_length=200),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Of the units, such as ko.", max_length=35
                    ),
                ),
                ("seed", models.PositiveBigIntegerField(default=1)),
                (
                    "guidelines",
                    models.TextField(
                        blank=True, help_text="Markdown that assessors can always open."
                    ),
                ),
                ("assessors_per_unit", models.PositiveSmallIntegerField(default=3)),
                (
                    "overlap",
                    models.FloatField(
                        default=1.0,
                        help_text="The share of units that get that many assessors. The rest get one.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("show_reference", models.BooleanField(default=False)),
                (
                    "claim_minutes",
                    models.PositiveSmallIntegerField(
                        default=60,
                        help_text="How long an idle assessor keeps a unit from the others.",
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "mask_names",
                    models.BooleanField(
                        default=False,
                        help_text="Hide the name where an answer names its own model or maker.",
                    ),
                ),
                (
                    "use_settled",
                    models.BooleanField(
                        default=False,
                        help_text="In scores, a settled rating stands in for the assessors' own.",
                    ),
                ),
                (
                    "release_background",
                    models.BooleanField(
                        default=False,
                        help_text="The release bundle holds the respondents' attributes.",
                    ),
                ),
                (
                    "paused",
                    models.BooleanField(default=False, help_text="Assessors get no further units."),
                ),
                (
                    "closed",
                    models.BooleanField(
                        default=False, help_text="Assessors can look, but not judge."
                    ),
                ),
                (
                    "sample",
                    models.BooleanField(
                        default=False, help_text="Pages say that the data is made up."
                    ),
                ),
                ("edition", models.PositiveBigIntegerField(default=0, editable=False)),
                ("plan_is_stale", models.BooleanField(default=True, editable=False)),
            ],
            options={
                "verbose_name_plural": "studies",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("overlap__range", (0, 1))), name="overlap_is_a_share"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SourceText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("keyword", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("category", models.CharField(blank=True, max_length=200)),
                ("origin", models.TextField(blank=True)),
                ("run", models.CharField(blank=True, db_index=True, max_length=32)),
                ("expires_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="evaluation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="setup",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="setups",
                to="evaluation.study",
            ),
        ),
        migrations.CreateModel(
            name="Reader",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(blank=True, max_length=200)),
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PopulationShare",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attribute", models.CharField(max_length=200)),
                ("level", models.CharField(max_length=200)),
                ("share", models.FloatField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="population",
                        to="evaluation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Job",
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
                            ("practice", "Practice"),
                            ("rate", "Rate"),
                            ("compare", "Compare"),
                            ("survey", "Survey"),
                            ("review", "Review"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rank", models.BigIntegerField()),
                ("stratum", models.TextField(blank=True)),
                ("seats", models.PositiveIntegerField()),
                ("taken", models.PositiveIntegerField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="evaluation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GenerationRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reads", models.BooleanField(default=False)),
                ("drafts", models.BooleanField(default=False)),
                ("systems", models.JSONField(default=list)),
                ("setups", models.JSONField(default=list)),
                ("concurrency", models.PositiveSmallIntegerField()),
                ("total", models.PositiveIntegerField()),
                ("by", models.CharField(max_length=200)),
                ("language", models.CharField(default="en", max_length=35)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "last_state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("stopping", "Stopping"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                            ("interrupted", "Interrupted"),
                        ],
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("heard_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("fruitless", models.PositiveSmallIntegerField(default=0)),
                ("settled", models.PositiveIntegerField(default=0)),
                ("tallies", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="evaluation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Drafting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(blank=True, max_length=200)),
                ("guideline", models.TextField(blank=True)),
                ("per_source", models.PositiveSmallIntegerField(default=1)),
                ("rounds", models.PositiveSmallIntegerField(default=2)),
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Crowd",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=evaluation.models.work.new_token,
                        editable=False,
                        max_length=24,
                        unique=True,
                    ),
                ),
                ("open", models.BooleanField(default=False)),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("practice", "Practice"),
                            ("rate", "Rate"),
                            ("compare", "Compare"),
                            ("survey", "Survey"),
                            ("review", "Review"),
                        ],
                        default="survey",
                        max_length=10,
                    ),
                ),
                ("per_person", models.PositiveIntegerField(default=50)),
                ("consent", models.TextField(blank=True)),
                ("id_parameter", models.CharField(default="PROLIFIC_PID", max_length=200)),
                ("require_id", models.BooleanField(default=False)),
                ("completion_code", models.CharField(blank=True, max_length=200)),
                ("completion_url", models.CharField(blank=True, max_length=1000)),
                ("full_url", models.CharField(blank=True, max_length=1000)),
                ("joins_per_address", models.PositiveIntegerField(default=300)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="criterion",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="criteria",
                to="evaluation.study",
            ),
        ),
        migrations.CreateModel(
            name="Background",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("question", models.TextField(blank=True)),
                ("levels", models.JSONField(blank=True, default=list)),
                ("labels", models.JSONField(blank=True, default=dict)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="background",
                        to="evaluation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="assessor",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assessors",
                to="evaluation.study",
            ),
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by", models.CharField(max_length=200)),
                (
                    "action",
                    models.CharField(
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
                ("subject", models.TextField(blank=True)),
                ("details", models.JSONField(blank=True, default=dict)),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activities",
                        to="evaluation.study",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "activities",
            },
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("strata", models.CharField(blank=True, max_length=200)),
                ("per_stratum", models.PositiveIntegerField(default=20)),
                ("check_rate", models.FloatField(default=0.15)),
                ("ask_understanding", models.BooleanField(default=True)),
                ("failed_from", models.PositiveSmallIntegerField(default=1)),
                ("inconsistent_from", models.PositiveSmallIntegerField(default=3)),
                ("least_attention", models.PositiveSmallIntegerField(default=1)),
                ("least_paraphrases", models.PositiveSmallIntegerField(default=3)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="System",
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
                ("aliases", models.JSONField(blank=True, default=list)),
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
                        related_name="systems",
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
            name="Pairwise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("assessors_per_pair", models.PositiveSmallIntegerField(default=3)),
                ("pairs_per_unit", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("question", models.TextField(blank=True)),
                (
                    "setup",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="evaluation.setup",
                    ),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="evaluation.study"
                    ),
                ),
                ("systems", models.ManyToManyField(blank=True, to="evaluation.system")),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="system",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="evaluation.system",
            ),
        ),
        migrations.CreateModel(
            name="Task",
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
                            ("practice", "Practice"),
                            ("rate", "Rate"),
                            ("compare", "Compare"),
                            ("survey", "Survey"),
                            ("review", "Review"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=evaluation.models.work.new_token, max_length=24, unique=True
                    ),
                ),
                ("seated", models.BooleanField(default=False)),
                ("started", models.BooleanField(default=False)),
                ("finished", models.BooleanField(default=False)),
                ("skipped", models.BooleanField(default=False)),
                ("active_seconds", models.FloatField(default=0)),
                ("expires_at", models.DateTimeField(null=True)),
                ("shown_from", models.PositiveIntegerField(default=1)),
                (
                    "assessor",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="evaluation.assessor",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="evaluation.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="evaluation.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "token",
                    models.CharField(default=evaluation.models.work.new_token, max_length=24),
                ),
                (
                    "left",
                    models.CharField(blank=True, choices=[("a", "A"), ("b", "B")], max_length=1),
                ),
                ("comment", models.TextField(blank=True)),
                ("understood", models.PositiveSmallIntegerField(null=True)),
                ("answers", models.ManyToManyField(related_name="items", to="evaluation.answer")),
                (
                    "pair",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="evaluation.pair",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="evaluation.task",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="The unit's id in files.", max_length=200)),
                ("category", models.CharField(blank=True, max_length=200)),
                ("context", models.TextField(blank=True)),
                ("statement", models.TextField(blank=True)),
                ("question", models.TextField(blank=True)),
                (
                    "reference",
                    models.TextField(blank=True, help_text="A model answer. It enters no prompt."),
                ),
                ("choice_question", models.TextField(blank=True)),
                (
                    "options",
                    models.JSONField(
                        blank=True, default=list, help_text='A list, as in ["Yes", "No"].'
                    ),
                ),
                (
                    "option_types",
                    models.JSONField(blank=True, default=list, help_text="One for each option."),
                ),
                (
                    "correct",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="Counted from 1.", null=True
                    ),
                ),
                ("rationale", models.TextField(blank=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("test", "Test"),
                            ("practice", "Practice"),
                            ("check", "Check"),
                            ("example", "Example"),
                            ("draft", "Draft"),
                            ("rejected", "Rejected"),
                        ],
                        default="test",
                        help_text="Only test units count.",
                        max_length=10,
                    ),
                ),
                ("expected", models.CharField(blank=True, max_length=200)),
                ("group", models.CharField(blank=True, max_length=200)),
                (
                    "tags",
                    models.JSONField(
                        blank=True, default=dict, help_text='As in {"source": "interview"}.'
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="evaluation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("edited", "Edited"),
                            ("rejected", "Rejected"),
                        ],
                        max_length=8,
                    ),
                ),
                ("before", models.JSONField()),
                ("after", models.JSONField()),
                ("comment", models.TextField(blank=True)),
                ("given_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assessor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="reviews",
                        to="evaluation.assessor",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="evaluation.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="pair",
            name="unit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairs",
                to="evaluation.unit",
            ),
        ),
        migrations.AddField(
            model_name="opinion",
            name="unit",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="opinions",
                to="evaluation.unit",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="unit",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="evaluation.unit",
            ),
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("raised_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resolved", models.BooleanField(default=False)),
                (
                    "assessor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="evaluation.assessor",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="evaluation.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("written", models.JSONField()),
                ("model", models.CharField(max_length=200)),
                ("returned_model", models.TextField(blank=True)),
                ("messages", models.JSONField()),
                ("reply", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="drafts",
                        to="evaluation.sourcetext",
                    ),
                ),
                (
                    "unit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="draft",
                        to="evaluation.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Distribution",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "weighting",
                    models.CharField(
                        choices=[("none", "None"), ("strata", "Strata"), ("full", "Full")],
                        default="none",
                        max_length=6,
                    ),
                ),
                ("shares", models.JSONField()),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="distributions",
                        to="evaluation.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("trial", models.PositiveSmallIntegerField(default=1)),
                ("run", models.CharField(db_index=True, max_length=32)),
                ("expires_at", models.DateTimeField()),
                ("error", models.TextField(blank=True)),
                (
                    "setup",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="evaluation.setup",
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="evaluation.system",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="evaluation.unit",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="answer",
            name="unit",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="evaluation.unit",
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=evaluation.models.work.new_token, max_length=24, unique=True
                    ),
                ),
                ("table", models.CharField(max_length=30)),
                ("name", models.TextField()),
                ("compressed", models.BinaryField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="evaluation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ErrorTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "answer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="error_tags",
                        to="evaluation.answer",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("answer", "name"), name="one_error_tag")
                ],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("panel_id", models.CharField(blank=True, max_length=200)),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("practice", "Practice"),
                            ("rate", "Rate"),
                            ("compare", "Compare"),
                            ("survey", "Survey"),
                            ("review", "Review"),
                        ],
                        max_length=10,
                    ),
                ),
                ("consented_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("active_at", models.DateTimeField(null=True)),
                ("released", models.BooleanField(default=False)),
                (
                    "assessor",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participant",
                        to="evaluation.assessor",
                    ),
                ),
                (
                    "crowd",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="evaluation.crowd",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["crowd", "active_at"], name="to_screen")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("panel_id", ""), _negated=True),
                        fields=("crowd", "panel_id"),
                        name="one_panel_id",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="preference",
            index=models.Index(fields=["assessor", "answer_a"], name="own_preferences"),
        ),
        migrations.AddConstraint(
            model_name="preference",
            constraint=models.CheckConstraint(
                condition=models.Q(("answer_a__lt", models.F("answer_b"))),
                name="preference_is_in_id_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="preference",
            constraint=models.UniqueConstraint(
                fields=("answer_a", "answer_b", "assessor"), name="one_preference"
            ),
        ),
        migrations.AddConstraint(
            model_name="preference",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "rated"), ("winner__in", ["a", "b", "tie", "both_bad"])),
                    models.Q(("status", "cannot_judge"), ("winner", "")),
                    _connector="OR",
                ),
                name="only_a_choice_has_a_winner",
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("answer", "assessor", "criterion"), name="one_rating"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "rated"), ("value__isnull", False)),
                    models.Q(("status", "cannot_judge"), ("value", None)),
                    _connector="OR",
                ),
                name="only_a_rating_has_a_value",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("opinion", None), ("preference", None), ("rating__isnull", False)),
                    models.Q(("opinion", None), ("preference__isnull", False), ("rating", None)),
                    models.Q(("opinion__isnull", False), ("preference", None), ("rating", None)),
                    _connector="OR",
                ),
                name="revises_one_judgment",
            ),
        ),
        migrations.AddConstraint(
            model_name="sourcetext",
            constraint=models.UniqueConstraint(
                fields=("study", "key"), name="one_source_for_a_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="setup",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_setup_for_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="populationshare",
            constraint=models.UniqueConstraint(
                fields=("study", "attribute", "level"), name="one_share"
            ),
        ),
        migrations.AddConstraint(
            model_name="populationshare",
            constraint=models.CheckConstraint(
                condition=models.Q(("share__range", (0, 1))), name="share_is_a_share"
            ),
        ),
        migrations.AddConstraint(
            model_name="criterion",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_criterion_for_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="criterion",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("max__gt", models.F("min")),
                    (
                        "max__lte",
                        django.db.models.expressions.CombinedExpression(
                            models.F("min"), "+", models.Value(100)
                        ),
                    ),
                ),
                name="scale_rises",
                violation_error_message="max must be above min, by at most 100",
            ),
        ),
        migrations.AddConstraint(
            model_name="background",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_background_for_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="assessor",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_assessor_for_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="system",
            constraint=models.UniqueConstraint(
                fields=("study", "name"), name="one_system_for_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["assessor", "kind", "id"], name="tasks_in_order"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("finished", False)),
                fields=["assessor", "kind"],
                name="to_resume",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["assessor", "kind", "finished"], name="to_count"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("active_seconds__gt", 0)),
                fields=["assessor", "kind", "id"],
                name="timed",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("seated", False)), fields=["assessor", "kind"], name="unseated"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("finished", False), ("seated", True)),
                fields=["expires_at"],
                name="to_take_over",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("job", "assessor"), name="one_task"),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(fields=("task", "key"), name="one_receipt"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                fields=("task", "position"), name="one_item_for_a_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("left", ""), ("pair", None)),
                    models.Q(("left__in", ["a", "b"]), ("pair__isnull", False)),
                    _connector="OR",
                ),
                name="only_pairs_have_sides",
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_unit_for_a_key"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                fields=("unit", "round"), name="one_review_for_a_round"
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                fields=("unit", "assessor"), name="one_round_for_a_person"
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.CheckConstraint(
                condition=models.Q(("answer_a__lt", models.F("answer_b"))),
                name="pair_is_in_id_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(fields=("answer_a", "answer_b"), name="one_pair"),
        ),
        migrations.AddConstraint(
            model_name="opinion",
            constraint=models.UniqueConstraint(fields=("unit", "assessor"), name="one_opinion"),
        ),
        migrations.AddConstraint(
            model_name="opinion",
            constraint=models.CheckConstraint(
                condition=models.Q(("value__range", (1, 5))), name="opinion_is_on_scale"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("taken__lt", models.F("seats"))),
                fields=["study", "kind", "rank"],
                name="open_jobs",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("taken__lt", models.F("seats"))),
                fields=["study", "kind", "stratum", "taken", "rank"],
                name="emptiest_jobs",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["study", "kind", "seats"], name="jobs_by_seats"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("unit", "kind", "stratum"), name="one_job"),
        ),
        migrations.AddConstraint(
            model_name="distribution",
            constraint=models.UniqueConstraint(
                fields=("unit", "weighting"), name="one_distribution"
            ),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.UniqueConstraint(
                fields=("unit", "system", "setup", "trial"), name="one_call_for_a_slot"
            ),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.CheckConstraint(
                condition=models.Q(("trial__gte", 1)), name="call_trials_start_at_1"
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("own_names__isnull", True)),
                fields=["system"],
                name="unsearched",
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("undecided", True)), fields=["system"], name="undecided"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("unit", "system", "setup", "trial"), name="one_answer_for_a_slot"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(("trial__gte", 1)), name="answer_trials_start_at_1"
            ),
        ),
    ]
