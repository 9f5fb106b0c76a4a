from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="study",
            name="mask_names",
            field=models.BooleanField(
                default=True,
                help_text="Hide the name where an answer names its own model or maker.",
            ),
        ),
    ]
