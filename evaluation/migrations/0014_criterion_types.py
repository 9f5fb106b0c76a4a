import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0013_turns_of_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="RubricItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(help_text="Its id in files, within its unit.", max_length=200),
                ),
                ("text", models.TextField()),
                (
                    "points",
                    models.FloatField(
                        help_text="Negative for something that an answer shouldn't do."
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="criterion",
            name="scale_rises",
        ),
        migrations.RemoveConstraint(
            model_name="rating",
            name="one_rating",
        ),
        migrations.AddField(
            model_name="criterion",
            name="better",
            field=models.CharField(
                blank=True, choices=[("higher", "Higher"), ("lower", "Lower")], max_length=6
            ),
        ),
        migrations.AddField(
            model_name="criterion",
            name="choices",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="criterion",
            name="exceptions",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="criterion",
            name="multiple",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="criterion",
            name="severities",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="criterion",
            name="step",
            field=models.FloatField(default=1),
        ),
        migrations.AddField(
            model_name="criterion",
            name="title",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="rating",
            name="data",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="part",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="settlement",
            name="data",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="settlement",
            name="part",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="criterion",
            name="max",
            field=models.FloatField(default=5),
        ),
        migrations.AlterField(
            model_name="criterion",
            name="min",
            field=models.FloatField(default=1),
        ),
        migrations.AlterField(
            model_name="rating",
            name="value",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="settlement",
            name="value",
            field=models.FloatField(null=True),
        ),
        migrations.AddConstraint(
            model_name="criterion",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("max__gt", models.F("min")),
                    ("max__lt", models.F("min") + models.F("step") * 100.5),
                ),
                name="scale_rises",
                violation_error_message="max must be above min, by at most 100 steps",
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("answer", "assessor", "criterion", "part"), name="one_rating"
            ),
        ),
        migrations.AddField(
            model_name="rubricitem",
            name="criterion",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rubric_items",
                to="evaluation.criterion",
            ),
        ),
        migrations.AddField(
            model_name="rubricitem",
            name="unit",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rubric_items",
                to="evaluation.unit",
            ),
        ),
        migrations.AddConstraint(
            model_name="rubricitem",
            constraint=models.UniqueConstraint(
                fields=("unit", "criterion", "key"), name="one_rubric_item"
            ),
        ),
        migrations.AddConstraint(
            model_name="rubricitem",
            constraint=models.CheckConstraint(
                condition=models.Q(("key", ""), _negated=True), name="rubric_item_has_a_key"
            ),
        ),
    ]
