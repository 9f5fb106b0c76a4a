import json
from collections import Counter
from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import find_study, number_from
from annotate.management.runs import RunCommand, unfinished_error
from evaluation.generation.missing_answers import AnswerRequest
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.text import counted


class Command(RunCommand):
    help = "Fill in the missing answers from the systems' endpoints. Run it again to resume."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--system", action="append", default=[], help="only this; repeatable")
        parser.add_argument("--setup", action="append", default=[], help="only this; repeatable")
        parser.add_argument("--limit", type=number_from(0, 10**9), help="at most this many answers")
        parser.add_argument(
            "--dry-run", action="store_true", help="show a prompt and the number of calls"
        )

    def handle(self, *, study: str, concurrency: int, dry_run: bool, **options: Any) -> None:
        found = find_study(study)
        answers = AnswerPurpose(
            found, systems=options["system"], setups=options["setup"], limit=options["limit"]
        )
        self.say(*answers.notes)
        if dry_run:
            self._preview(answers.missing)
            return
        if not answers.missing:
            self.say(answers.nothing_missing)
            return

        run = self.make_calls(answers, concurrency)
        self.warn_of_own_names(found)
        self.warn_of_undecided(found)
        if left := run.unfinished:
            advice = (
                f"{counted(left, 'answer is', 'answers are')} still missing. "
                "Once the cause is mended, the same command goes on from here."
            )
            raise unfinished_error(run, advice)

    def _preview(self, requests: list[AnswerRequest]) -> None:
        self.stdout.write(f"{counted(len(requests), 'call')} would be made.")
        for system, count in Counter(request.system for request in requests).items():
            assert system.endpoint is not None
            self.stdout.write(f"  {system.name}: {count:,} to {system.endpoint.base_url}")
        if later := sum(bool(request.unit.follows) for request in requests):
            turns = counted(later, "is for a later turn", "are for later turns")
            self.stdout.write(f"{turns}, sent with the conversation so far.")
        for request in requests[:1]:
            self.stdout.write(f"\nThe first, for unit {request.unit.key}:")
            self.stdout.write(json.dumps(request.parameters, ensure_ascii=False))
            self.show_messages(request.messages)
            for then in [other for other in requests if other.after is request][:1]:
                self.stdout.write(f"\nUnit {then.unit.key} then sends all that, the reply, and:")
                self.show_messages(then.asked.messages)
