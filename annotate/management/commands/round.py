from typing import Any

from django.core.management.base import CommandParser

from annotate.accounts.rounds import start_round_with_team
from annotate.management.base import NunchiCommand, find_study
from evaluation.loading.checks.round_offer import answering_systems
from evaluation.models import Stopping
from evaluation.models.activity import BY_COMMAND
from evaluation.studies.rounds.gaps import answer_gaps
from evaluation.text import listed, repair_text


class Command(NunchiCommand):
    help = "Start the next round, with the same design, units and team, and no judgments."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("new", help="the new round's short name")
        parser.add_argument(
            "--keep",
            action="append",
            default=[],
            metavar="SYSTEM",
            help="a system whose answers are rated again beside the new; the baseline by default",
        )
        parser.add_argument(
            "--baseline", default="", metavar="SYSTEM", help="the new baseline, which is kept too"
        )
        parser.add_argument("--title", default="", help="what assessors see; name no system in it")

    def handle(
        self, *, study: str, new: str, keep: list[str], baseline: str, title: str, **_: Any
    ) -> None:
        started = start_round_with_team(
            find_study(study),
            new,
            keep=list(map(repair_text, keep)),
            title=repair_text(title),
            baseline=repair_text(baseline),
            by=BY_COMMAND,
        )
        kept = sorted(answering_systems(started))
        team = [assessor.name for assessor in started.assessors.all()]
        self.say(f"Started {new}: {started.title}")
        self.say(f"Kept the answers of: {listed(kept) or 'none'}")
        self.say(*(f"Warning: {gap}" for gap in answer_gaps(started)))
        if (stopping := Stopping.of(started)) and stopping.baseline:
            self.say(f"Baseline: {listed([stopping.baseline.name])}")
        if team:
            self.say(f"These assessors' links lead on to it: {listed(team)}")
        self.say(f"Rating begins when the new answers are in: nunchi load {new} answers FILE")
