from django.conf import settings
from django.db import transaction

from evaluation.errors import InputError
from evaluation.loading.configure import configure
from evaluation.loading.load import load_table
from evaluation.models import Study

SLUG = "sample"


@transaction.atomic
def sample_study() -> Study:
    """The sample study, loaded from fixtures/sample unless it is there already."""
    if not Study.objects.filter(slug=SLUG).exists():
        folder = settings.ASSETS / "fixtures" / "sample"
        configure(slug=SLUG, data=(folder / "study.toml").read_bytes(), file_name="study.toml")
        for name in ("units", "answers", "ratings", "preferences", "choices"):
            table, path = "answers" if name == "choices" else name, folder / f"{name}.csv"
            load_table(slug=SLUG, table=table, data=path.read_bytes(), file_name=path.name)
    study = Study.objects.get(slug=SLUG)
    if not study.sample:
        raise InputError(
            f'You have a study of your own called "{SLUG}". '
            "To run the demo apart from it, set NUNCHI_HOME to another folder."
        )
    return study
