"""The tags that a lead shows with a unit, laid out for reading."""

import re
from collections.abc import Iterator

from evaluation.assessing.blinding import BlindTag
from evaluation.assessing.transcripts.outline import Pairs, outline, read_json
from evaluation.models import Study, Unit
from evaluation.text import repair_text


def blind_tags(unit: Unit, study: Study) -> Iterator[BlindTag]:
    for name in study.show_tags:
        if text := unit.tags.get(name):
            if not (value := read_json(text)):
                yield BlindTag(_in_words(name), text, ())
                continue
            pairs = value if isinstance(value, Pairs) else enumerate(value, start=1)
            parts = tuple((_in_words(str(key)), outline(entry)) for key, entry in pairs)
            yield BlindTag(_in_words(name), "", parts)


def _in_words(name: str) -> str:
    """Spell score1_description as "score 1"."""
    words = re.sub(r"(?<=\d)_description$|_+|(?<=[a-z]{3})(?=\d)", " ", name)
    return repair_text(words.strip() or name)
