"""What a column of no known meaning holds, by its cells or by its header."""

import re

from evaluation.loading.checks.judge_columns import MODEL_NAME
from evaluation.loading.columns import snake_case, squeezed
from evaluation.loading.headers import PREFERENCES, RATINGS
from evaluation.tables.nested import parse

NUMBER = re.compile(r"[\d\s.,:/%+-]+")
_LABEL_LENGTH = 30
#: Enough cells to tell what a column holds.
_SAMPLE = 200
_SENTENCE = re.compile(r"(\S+\s+){3}\S|.*[^\W\d][.!?。？！]$|[^\x00-\x7f]{15}", re.DOTALL)
_JUDGES = f"winner|승자|reviewer|{RATINGS['assessor']}|{RATINGS['value']}"
_JUDGMENT = re.compile(rf"({_JUDGES}|{PREFERENCES['winner']})s?(model|system|모델)?(\d+|[ab]|tie)?")


def is_judgment(header: str) -> bool:
    """Whether the header means an assessor, a rating or a winner, as rater_2 or score_a does."""
    return bool(_JUDGMENT.fullmatch(squeezed(header)))


def mentions_judgment(header: str) -> bool:
    words = snake_case(header).split("_")
    return is_judgment(header) or any(re.fullmatch(_JUDGES, word) for word in words)


def holds_labels(cells: list[str]) -> bool:
    """Whether the cells are numbers, or a few short words over and over."""
    repeated = len(cells) >= 3 and len(set(cells)) <= max(1, len(cells) // 2)
    short = all(len(cell) <= _LABEL_LENGTH for cell in cells)
    return short and (repeated or all(map(NUMBER.fullmatch, cells)))


def is_prose(cells: list[str]) -> bool:
    """Whether most cells are sentences, and most of those differ."""
    sample = cells[:: len(cells) // _SAMPLE + 1]
    prose = {cell for cell in sample if _SENTENCE.match(cell[:500]) and parse(cell) is None}
    return 2 * len(prose) > len(sample)


def names_models(cells: list[str]) -> bool:
    """Whether the cells are names, of which some are well-known models'."""
    is_short = all(len(cell) <= 2 * _LABEL_LENGTH and cell.count(" ") < 3 for cell in cells)
    return is_short and 4 * sum(bool(MODEL_NAME.search(cell)) for cell in cells) >= len(cells)
