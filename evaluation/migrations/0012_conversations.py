from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0011_has_inherited"),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="documents",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="answer",
            name="steps",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="study",
            name="headings",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="study",
            name="plain_text",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="show_tags",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="study",
            name="show_thinking",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="unit",
            name="follows",
            field=models.CharField(
                blank=True, help_text="The id of the turn before this one.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="history",
            field=models.JSONField(
                blank=True, default=list, help_text="Earlier messages, the same for every system."
            ),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(
                condition=models.Q(("follows__gt", "")),
                fields=["study", "follows"],
                name="later_turns",
            ),
        ),
    ]
