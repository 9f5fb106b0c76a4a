"""Where drafting and review stand, for the page, the command and the API."""

from dataclasses import dataclass

from evaluation.assessing.kinds.review_progress import ReviewProgress, review_progress
from evaluation.generation.purposes.drafts import undrafted
from evaluation.models import Drafting, Study


@dataclass(frozen=True)
class DraftingStatus:
    sources: int
    #: The sources that lack drafts. Each takes one call.
    undrafted: int
    review: ReviewProgress


def drafting_status(study: Study) -> DraftingStatus:
    team = study.assessors.filter(excluded="", participant=None, links__isnull=False).distinct()
    return DraftingStatus(
        sources=study.sources.count(),
        undrafted=undrafted(Drafting.of(study)).count(),
        review=review_progress(study, team),
    )
