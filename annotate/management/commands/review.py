from typing import Any

from django.core.management.base import CommandError, CommandParser

from annotate.drafting import drafting_status
from annotate.management.base import NunchiCommand, find_study
from evaluation.models.activity import BY_COMMAND
from evaluation.studies.review_submission import release_passed, send_to_review, take_back
from evaluation.text import counted, listed, repair_text


class Command(NunchiCommand):
    help = "Show where the review of drafts stands, or send units that people wrote to it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        moves = parser.add_mutually_exclusive_group()
        moves.add_argument("--send", action="store_true", help="send the unjudged test units")
        moves.add_argument(
            "--take-back", action="store_true", help="undo that where no review is given yet"
        )
        moves.add_argument(
            "--release", action="store_true", help="let the drafts with enough acceptances go live"
        )
        parser.add_argument(
            "--unit", action="append", default=[], type=repair_text, help="only this; repeatable"
        )

    def handle(self, *, unit: list[str], **options: Any) -> None:
        study = find_study(options["study"])
        if options["send"]:
            self.say(f"Units sent to review: {send_to_review(study, unit, by=BY_COMMAND):,}")
        elif options["take_back"]:
            self.say(f"Units taken back: {take_back(study, unit, by=BY_COMMAND):,}")
        elif options["release"]:
            self.say(f"Drafts released: {release_passed(study, unit, by=BY_COMMAND):,}")
        elif unit:
            raise CommandError("--unit goes with --send, --take-back or --release.")
        status = drafting_status(study)
        review = status.review
        self.stdout.write(f"Sources: {status.sources:,}, {status.undrafted:,} lacking drafts")
        for number, count in enumerate(review.waiting, start=1):
            self.stdout.write(f"In round {number}: {count:,}")
        if review.passed:
            self.stdout.write(f"Of those, passed and waiting for --release: {review.passed:,}")
        self.stdout.write(f"Accepted: {review.accepted:,}, {review.edited:,} with edits")
        self.stdout.write(f"Rejected: {review.rejected:,}")
        if review.outdated:
            self.say(f"Warning: edited since they were answered: {listed(review.outdated)}.")
        if review.stuck:
            self.say(
                f"Warning: {counted(review.stuck, 'draft')} can't finish review. "
                f"Invite {counted(review.reviewers_lacking, 'more assessor')}."
            )
