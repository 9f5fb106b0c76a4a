"""A report's findings in brief, each with all that qualifies it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evaluation.reports.layout import Part, ReportSection
from evaluation.reports.report import report_sections
from evaluation.reports.results import Results

#: In a report of more sections than this, each has one finding.
_FEW_SECTIONS = 3


@dataclass(frozen=True)
class Finding:
    #: Its section's name, and the number of its part there.
    section: str
    number: int
    title: str
    sentence: str
    doubts: list[str]
    #: The parts that it stands for, whose cautions go with it.
    parts: Sequence[Part]


def main_section(sections: Sequence[ReportSection]) -> ReportSection | None:
    """The one that has the report's first table."""
    return next((s for s in sections if any(part.grids for part in s.parts)), None)


def brief_sections(results: Results) -> list[ReportSection]:
    """Every section. One on judges has its tables only if it is the main section."""
    sections = list(report_sections(results, in_brief=True))
    for place, section in enumerate(sections):
        if section.is_of_judges and not main_section(sections):
            sections[place] = next(report_sections(results, only=section.name))
    return sections


def findings(sections: Sequence[ReportSection]) -> Iterator[Finding]:
    """One for each section, and in a short report one for each part of the main section."""
    in_full = main_section(sections) if len(sections) <= _FEW_SECTIONS else None
    for section in sections:
        groups = [[part] for part in section.parts] if section is in_full else [section.parts]
        for number, parts in enumerate(groups, start=1):
            first = parts[0]
            sentence, title = first.in_brief or first.finding, first.heading
            doubts = [doubt for part in parts for doubt in part.doubts or () if doubt != sentence]
            if number == 1:
                title = section.title
                doubts = [*first.remarks, *doubts] if first.doubts is None else doubts
            yield Finding(section.name, number, title, sentence, doubts, parts)
