"""A page computes only what it shows, and shows what the whole report does."""

import pytest

from annotate.sample import SLUG, sample_study
from evaluation.reports.pairwise import preferences
from evaluation.reports.report import report_sections
from evaluation.reports.results import Results
from evaluation.reports.summary import brief_sections, findings

pytestmark = pytest.mark.django_db


def said(sections):
    return [
        (each.title, each.sentence, each.doubts, [part.cautions for part in each.parts])
        for each in findings(sections)
    ]


def test_the_summary_and_each_section_alone_are_as_in_the_whole_report(monkeypatch):
    study = sample_study(SLUG)
    whole = list(report_sections(Results(study)))
    assert any(section.is_of_judges for section in whole)
    assert said(brief_sections(results := Results(study))) == said(whole)
    assert not {"judge_scores", "judge_wins", "judge_agreement"} & vars(results).keys()
    for section in whole:
        assert list(report_sections(Results(study), only=section.name)) == [section]

    assert "preferences-open" in [section.name for section in whole[1:]]
    monkeypatch.delattr(preferences, "bradley_terry")
    assert next(report_sections(Results(study), only=whole[0].name)) == whole[0]
