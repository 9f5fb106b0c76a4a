import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0016_stopping_and_rounds"),
    ]

    operations = [
        migrations.AlterField(
            model_name="upload",
            name="study",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="uploads",
                to="evaluation.study",
            ),
        ),
    ]
