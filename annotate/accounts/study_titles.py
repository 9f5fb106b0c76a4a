"""What a list of studies calls each, so that no two look alike."""

from collections import Counter
from collections.abc import Iterable

from evaluation.models import Study


def distinct_titles(studies: Iterable[Study]) -> dict[Study, str]:
    """Each study's title. One that another has too is followed by the name in its address."""
    titles = {study: study.title or study.slug for study in studies}
    counts = Counter(titles.values())
    return {
        study: f"{title} ({study.slug})" if counts[title] > 1 else title
        for study, title in titles.items()
    }
