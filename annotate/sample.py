from django.conf import settings
from django.db import transaction

from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.models import Study
from evaluation.studies.configure import configure

SLUG, SURVEY = "sample", "sample-survey"
_FILES = {
    SLUG: ("units", "answers", "ratings", "preferences", "choices"),
    SURVEY: ("units", "population", "respondents", "opinions", "answers"),
}


@transaction.atomic
def sample_study(slug: str = SLUG) -> Study:
    """A sample study, loaded from its folder in fixtures unless it is there already."""
    if not Study.objects.filter(slug=slug).exists():
        folder = settings.ASSETS / "fixtures" / slug
        configure(slug=slug, data=(folder / "study.toml").read_bytes(), file_name="study.toml")
        for name in _FILES[slug]:
            table, path = "answers" if name == "choices" else name, folder / f"{name}.csv"
            load_table(slug=slug, table=table, data=path.read_bytes(), file_name=path.name)
    study = Study.objects.get(slug=slug)
    if not study.sample:
        raise InputError(
            f'You have a study of your own called "{slug}". '
            "To run the demo apart from it, set NUNCHI_HOME to another folder."
        )
    return study
