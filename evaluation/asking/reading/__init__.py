"""Rule-based extraction of the option that a reply chose. The rules never guess."""

from evaluation.asking.reading.outcome import Reading
from evaluation.asking.reading.reader import read_choice

__all__ = ["Reading", "read_choice"]
