from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0004_read_choices_again"),
    ]

    operations = [
        migrations.AddField(
            model_name="crowd",
            name="declined_url",
            field=models.CharField(blank=True, max_length=1000),
        ),
        migrations.AddField(
            model_name="participant",
            name="guest_entries",
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
