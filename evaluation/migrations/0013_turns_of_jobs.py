from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0012_conversations"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="conversation",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("conversation__isnull", False)),
                fields=["conversation"],
                name="turns",
            ),
        ),
    ]
