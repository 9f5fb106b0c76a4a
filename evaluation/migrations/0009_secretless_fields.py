from django.db import migrations

import evaluation.models.secretless


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0008_wordings_from_the_log"),
    ]

    # The columns stay as they are, so SQLite need not copy the tables.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="activity",
                    name="details",
                    field=evaluation.models.secretless.LogDetailsField(blank=True, default=dict),
                ),
                migrations.AlterField(
                    model_name="answer",
                    name="parameters",
                    field=evaluation.models.secretless.ParametersField(blank=True, null=True),
                ),
                migrations.AlterField(
                    model_name="system",
                    name="parameters",
                    field=evaluation.models.secretless.ParametersField(blank=True, default=dict),
                ),
            ]
        )
    ]
