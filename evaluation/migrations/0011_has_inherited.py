from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0010_run_purpose"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="has_inherited",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
