from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0008_wordings_from_the_log"),
    ]

    operations = [
        migrations.AddField(
            model_name="criterion",
            name="type",
            field=models.CharField(default="scale", max_length=20),
        ),
    ]
