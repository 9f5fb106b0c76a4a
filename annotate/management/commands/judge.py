import json
from collections import Counter
from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import find_study, number_from
from annotate.management.runs import RunCommand, unfinished_error
from evaluation.generation.purposes.judging import REMINDERS, JudgingPurpose, first_of_each_kind
from evaluation.text import counted


class Command(RunCommand):
    help = "Ask the study's judges for the verdicts that they lack. Run it again to resume."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--judge", action="append", default=[], help="only this; repeatable")
        parser.add_argument("--limit", type=number_from(0, 10**9), help="at most this many calls")
        parser.add_argument(
            "--dry-run", action="store_true", help="show a prompt and the number of calls"
        )

    def handle(self, *, study: str, concurrency: int, dry_run: bool, **options: Any) -> None:
        judging = JudgingPurpose(
            find_study(study), systems=options["judge"], limit=options["limit"]
        )
        self.say(*judging.notes)
        if dry_run:
            self._preview(judging)
        elif not judging.missing:
            self.say(judging.nothing_missing)
        elif (run := self.make_calls(judging, concurrency, noun="verdict")).unfinished:
            advice = (
                f"{counted(run.unfinished, 'call still lacks', 'calls still lack')} a verdict. "
                "The page Judges has the replies. The same command goes on from here."
            )
            raise unfinished_error(run, advice)

    def _preview(self, judging: JudgingPurpose) -> None:
        self.stdout.write(f"{counted(len(judging.missing), 'call')} would be made.")
        for (name, endpoint), count in Counter(map(judging.model, judging.missing)).items():
            assert endpoint is not None
            self.stdout.write(f"  {name}: {count:,} to {endpoint.base_url}")
        if judging.missing:
            self.stdout.write(f"A reply with no verdict takes up to {REMINDERS} more.")
        for target in first_of_each_kind(judging.missing):
            if request := judging.preview(target):
                shown = "pair" if target.is_pair else "answer"
                self.stdout.write(f"\nThe first {shown}, of unit {request.about.key}:")
                self.stdout.write(json.dumps(request.parameters, ensure_ascii=False))
                self.show_messages(request.messages)
