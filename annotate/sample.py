"""Loading the sample studies that `nunchi demo` serves."""

from django.conf import settings
from django.db import transaction

from evaluation.errors import InputError
from evaluation.loading.load import Load
from evaluation.models import Study
from evaluation.studies.design.configure import configure

SLUG, SURVEY = "sample", "sample-survey"
_FILES = {
    SLUG: (
        *("units", "answers", "ratings", "preferences", "choices"),
        *("judge_ratings", "judge_preferences"),
    ),
    SURVEY: ("units", "population", "respondents", "opinions", "answers"),
}


def sample_study(slug: str = SLUG) -> Study:
    """A sample study, loaded from its folder in fixtures unless it is there already."""
    if not Study.objects.filter(slug=slug).exists():
        _load(slug)
    study = Study.objects.get(slug=slug)
    if not study.sample:
        raise InputError(
            f'You have a study of your own called "{slug}". '
            "To run the demo apart from it, set NUNCHI_HOME to another folder."
        )
    return study


def _load(slug: str) -> None:
    folder, loads = settings.ASSETS / "fixtures" / slug, []
    for name in _FILES[slug]:
        table, path = "answers" if name == "choices" else name, folder / f"{name}.csv"
        loads.append(Load(table, path.read_bytes(), path.name))
        loads[-1].read()
    with transaction.atomic():
        configure(slug=slug, data=(folder / "study.toml").read_bytes(), file_name="study.toml")
        for load in loads:
            load.store(slug)
