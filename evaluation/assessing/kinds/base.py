"""What the desk, its preview and the forecast ask of a kind of task."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils.functional import lazystr

from evaluation.assessing.blinding import BlindTask, Feedback
from evaluation.assessing.fields import Decision, ItemForm
from evaluation.db.prepared import Prepared
from evaluation.models import Answer, Assessor, Item, Job, Participant, Study, Task, Unit

_NO_TEXT = lazystr("")
items_of = Prepared(lambda task: Item.objects.filter(task=task))


class TaskKind(ABC):
    """A kind of task. Whoever calls a method that writes holds the study's lock."""

    #: A value of `Kind`, as a plain string, since seeded draws hash its repr.
    name: str
    #: Whether invited assessors get it. A participant gets the kind that their crowd does.
    is_for_team = True
    #: Whether it comes before any other kind, can't be skipped, and is not listed once done.
    is_preliminary = False
    #: Whether its items are answers, and not the unit itself. Only these are forecast.
    judges_answers = False
    #: Whether a free seat may be closed to someone, so that `open_jobs` must always be asked.
    restricts_seats = False
    gives_feedback = False

    #: For a lead: its row in the forecast.
    title = _NO_TEXT
    #: On the desk: the page's heading, "Rated 3 of 8", and the state of a finished unit.
    heading = progress_text = done_label = _NO_TEXT
    #: What an assessor reads before the first of these tasks, on each, and after the last.
    intro_heading = intro = notice = outro = _NO_TEXT

    @abstractmethod
    def plan(self, study: Study) -> None:
        """Bring the study's jobs and their seats up to date."""

    def inherit_judgments(self, study: Study) -> object:
        """Pass loaded judgments on to identical answers, without making a plan."""
        return None

    def open_jobs(self, assessor: Assessor, jobs: QuerySet[Job]) -> QuerySet[Job]:
        """Narrow the jobs that the assessor hasn't had to those that they may be given."""
        return jobs

    def prepare_seats(self, participant: Participant) -> None:
        """Make the seats ready before a participant claims one."""
        return

    def create_items(self, task: Task, items: list[Item], start: int) -> None:
        """Add to the task's `items` all that is still to be judged, from position `start`."""
        if not items:
            task.items.create(position=start)

    def update_items(self, task: Task, *, reopening: bool = False) -> None:
        """Create the missing items, and work out where the task stands. The caller saves it."""
        items = items_of(task.pk)
        self.create_items(task, items, items[-1].position + 1 if items else 1)
        undecided = [form.item.position for form in self.forms(task) if not form.is_complete]
        if undecided and reopening:
            task.shown_from, task.sitting = undecided[0], task.sitting + 1
        elif undecided:
            task.shown_from = min(undecided[0], task.shown_from)
        task.finished = not undecided

    def forms(self, task: Task, *, saving: str | None = None) -> list[ItemForm]:
        """The task's items with their fields. Every save calls this, so compile its queries.

        Read the editions first, so that no page has an old wording under a new edition.

        `saving` holds the names of the fields that are about to be stored. Of the other items, one
        that is undecided is then enough, to tell that the task is unfinished.
        """
        return []

    def blind_texts(self, answers: Sequence[Answer], study: Study) -> tuple[str, ...]:
        """The texts that an item of these answers shows."""
        return ()

    def feedback(
        self, answers: Sequence[Answer], attempts: Sequence[tuple[Decision, str]]
    ) -> Feedback | None:
        """What an item shows once it is decided. `attempts` has each decision and its value."""
        return None

    def adapt_page(self, page: BlindTask, unit: Unit, study: Study) -> BlindTask:
        """Change what the page shows around its items."""
        return page

    def preview_units(self, study: Study) -> QuerySet[Unit]:
        return study.units.none()

    def preview_forms(self, unit: Unit) -> list[ItemForm]:
        """The unit's items with empty fields. None is stored."""
        return []

    def forecast_items(self, study: Study) -> Iterable[tuple[int, Sequence[str], int]]:
        """Each item that the study has: its unit's id, its texts and its number of decisions."""
        return ()
