"""Judges on the pages and in the files of results. All ratings here are simulated."""

import random
import re

import pytest

from annotate.exports.reports import export_plots, export_report
from annotate.exports.table_files import export_text
from evaluation.models import Answer, JudgePreference, JudgeRating, Preference, Rating, Study
from evaluation.models.judges import is_set_aside
from evaluation.reports.report import build_report
from evaluation.studies.removing import remove
from tests.support.every_type import EVERY_TYPE, SPAN, add_rubric
from tests.support.report_pages import read_report
from tests.support.studies import add_answers, design

TRUST = "/studies/s/results/trust/"
HOSTILE = "<script>alert(1)</script> **bold**"


def answers(study):
    return list(Answer.objects.filter(unit__study=study).select_related("unit", "system"))


def truth(answer):
    return random.Random(f"{answer.unit.key} {answer.system.name}").randint(2, 4)


def noise(answer):
    return random.Random(f"{answer.system.name} {answer.unit.key}").randint(1, 5)


def rate(study, units, name="quality", value=truth, part=""):
    criterion = study.criteria.get(name=name)
    people = [study.assessors.get_or_create(name=who)[0] for who in ("kim", "lee", "park")]
    Rating.objects.bulk_create(
        Rating(
            answer=answer,
            assessor=who,
            criterion=criterion,
            part=part,
            origin="file",
            comment=f"{who.name} on {answer.unit.key}",
            **Rating.columns(value(answer)),
        )
        for answer in answers(study)
        if int(answer.unit.key) <= units
        for who in people
    )


def judge(study, called, value, name="quality", part="", **settings):
    made = study.judges.update_or_create(name=called, defaults=settings)[0]
    version, criterion = made.version, study.criteria.get(name=name)
    JudgeRating.objects.bulk_create(
        JudgeRating(
            version=version,
            answer=answer,
            criterion=criterion,
            part=part,
            reason=f"reason for unit {answer.unit.key}. {HOSTILE}",
            **JudgeRating.columns(value(answer)),
        )
        for answer in answers(study)
    )


@pytest.fixture
def study(lead):
    design("[criteria.quality]\n")
    add_answers(80, "ab")
    return Study.objects.get()


def units_with_reasons(lead):
    found = set(re.findall(r"reason for unit (\d+)", lead.text))
    while following := lead.page.select_one("[aria-label=Pages] strong + a"):
        lead.get(TRUST + following["href"])
        found |= set(re.findall(r"reason for unit (\d+)", lead.text))
    return found


def test_each_judge_gets_a_sentence_and_the_human_sections_stay(lead, study):
    rate(study, 40)
    before = build_report(study)
    assert "Can I trust it?" not in lead.get("/studies/s/results/").text
    judge(study, "good", truth)
    judge(study, "random", noise)
    study.judges.create(name="unused")

    assert lead.get("/studies/s/results/").follow("Can I trust it?").all(".judge-verdicts li") == [
        "On quality, good may replace an assessor.",
        "On quality, random may not replace an assessor.",
        "It has no values yet. Run it, or upload its values.",
    ]
    after = build_report(study)
    assert after.sections[:-1] == before.sections
    assert after.statements == before.statements
    # The judges have scored the units that nobody rated.
    opening, rest = before.methods.split(" had answers, but no judgment that counts.")
    assert opening.endswith("on 40 units. Further units (40)")
    assert after.methods.startswith("We evaluated 2 systems (a, b) on 80 units." + rest)
    assert "For good, with a margin of 0.2, the results were: quality: passed." in after.methods
    assert "loaded ratings are assumed to be a random sample" in after.methods
    assert "without the systems’ names" not in after.methods
    assisted = after.sections[-1].parts[1]
    assert "good was worth" in assisted.finding
    assert [cell.text for cell in assisted.grids[1].rows[0][:2]] == [
        before.sections[0].parts[0].grids[0].rows[0][at].text for at in (0, 2)
    ]


def test_no_list_shows_a_set_aside_unit_that_assessors_rated(lead, study):
    rate(study, 40)
    judge(study, "harsh", lambda answer: truth(answer) - 1)
    aside = {str(key) for key in range(1, 41) if is_set_aside(study.seed, str(key))}
    shown = {str(key) for key in range(1, 41)} - aside

    lead.get(TRUST).follow("On quality")
    assert "25.00 points lower than the assessors’. It is harsher." in lead.text
    assert sum(int(dot) for dot in lead.all(".scatter circle title")) == 2 * len(shown)
    assert HOSTILE in lead.all(".reason")[0]
    assert not lead.page.select(".reason *")
    assert "kim on" in lead.all(".entry-of")[0]
    image = lead.page.select_one(".scatter + .files a")["href"]
    assert units_with_reasons(lead.follow("See all")) == shown
    assert b"quality \xc2\xb7 harsh: The judge against" in lead.get(image).content

    read_report(lead)
    lead.get(lead.page.select_one(".grid.judge_scores td a")["href"])
    assert units_with_reasons(lead) == {str(key) for key in range(1, 81)} - aside


def test_a_lone_judge_is_marked_untested_everywhere(lead, study):
    judge(study, "alone", truth)

    assert "too little is rated to test alone" in lead.get(TRUST).text
    assert "according to alone (untested)" in lead.get("/studies/s/results/").text
    assert "No results yet" not in lead.text
    for format in ("html", "md", "tex"):
        assert "alone (untested)" in export_report(study, format, by="mina").data.decode()
    assert "alone (untested)" in "".join(export_text(study, "judge_scores", "md", by="mina"))
    [plot] = export_plots(study, "svg", by="mina")
    assert b"alone (untested)" in plot.data
    assert "Not tested against assessors: alone." in build_report(study).methods


def test_versions_keep_their_own_figures_and_instructions(lead, study):
    rate(study, 80)
    judge(study, "j", noise, instructions="Guess")
    judge(study, "j", truth, instructions="Read it")

    assert lead.get(TRUST).all(".judge-verdicts li") == [
        "On quality, j may replace an assessor.",
        "On quality, j@1 may not replace an assessor.",
    ]
    lead.follow("On quality, j may")
    assert "j was changed, so it is tested on the set-aside half only." in lead.text
    assert lead.all(".told .reason") == ["Read it", "Guess"]
    half = str(2 * sum(is_set_aside(study.seed, str(key)) for key in range(1, 81)))
    columns = ("th", "td:first-of-type", "td:last-child")
    assert [lead.all(f".judge_verdicts tbody {column}") for column in columns] == [
        ["j, on the set-aside half", "j@1, on the set-aside half", "j@1, on all units"],
        ["passed", "did not pass", "did not pass"],
        [half, half, "160"],
    ]
    # It uses half of the ratings, which must not pass for a gain when all 80 units are rated.
    assert lead.all(".assisted_scores tbody td:nth-of-type(4)") == ["80", "80"]
    assert lead.all(".assisted_scores td:last-child") == ["none", "none"]
    assert "version 2 of 2" in build_report(study).methods


@pytest.mark.parametrize(
    ("rated", "sentence"),
    [
        (15, "the assessors have rated enough to test j. Load the rest of its values."),
        (12, "2 assessors need to rate about 6 more answers"),
    ],
)
def test_assessors_are_not_asked_for_what_only_the_judge_lacks(lead, study, rated, sentence):
    rate(study, rated)
    judge(study, "j", truth)
    JudgeRating.objects.exclude(answer__unit__key__in=["1", "2"]).delete()
    assert sentence in lead.get(TRUST).text


def test_a_judge_that_is_removed_and_added_again_counts_as_changed(lead, study):
    judge(study, "j", noise)
    study.judges.create(name="unused")
    for name in ("j", "unused"):
        remove(study, kind="judge", name=name, with_judgments=True)
    judge(study, "j", truth, instructions="Read it")
    assert not study.judges.create(name="unused").version.is_changed
    assert "It was changed, so it is tested on the set-aside half only." in lead.get(TRUST).text
    assert "version 2 of 2" in build_report(study).methods


def test_the_methods_vouch_only_for_what_was_asked_here(study):
    judge(study, "j", truth, parameters={"temperature": 0})
    version, (first, second) = study.judges.get().version, answers(study)[:2]
    call = version.calls.create(answer=first, returned_model="m-0613")
    version.ratings.filter(answer=first).update(call=call)
    version.calls.create(answer=second, error="No verdict")

    methods = build_report(study).methods
    assert "The judge j (m-0613, temperature = 0) was given one answer or pair a call" in methods
    assert "does not hold for the 159 judgments that were loaded" in methods
    assert "gave no valid verdict (1) were left out" in methods


def test_the_planner_counts_only_on_a_measured_gain(lead, study):
    def advice():
        return lead.get("/studies/s/planner/", difference=15).text

    judge(study, "flat", lambda _answer: 3)
    assert "No saving is counted on" in advice()
    rate(study, 30)
    assert "flat saves nothing" in advice()
    # With a faultless judge, only the least that assisted scores need is left to rate.
    judge(study, "good", truth)
    assert "If good judges 80 units, it is enough for assessors to rate 20 of them" in advice()


def add_every_measure(study):
    for unit in study.units.all():
        add_rubric(unit, study.criteria.get(name="checklist"), tone=2)
    values = {
        "harm": (lambda a: truth(a) / 2 - 0.5, lambda a: truth(a) / 2),
        "safe": (lambda a: truth(a) % 2, lambda a: noise(a) / 5),
        "fault": (lambda a: ["literal"] * (truth(a) % 2), lambda _a: ["literal"]),
        "checklist": (lambda a: truth(a) % 2, lambda a: noise(a) % 2),
        "mqm": (lambda a: [SPAN] * (truth(a) % 2), noise),
    }
    for name, (human, its) in values.items():
        part = "tone" if name == "checklist" else ""
        rate(study, 32, name, human, part)
        judge(study, "j", its, name, part)
    judge(study, "metric", lambda a: truth(a) / 10, "harm", min=0, max=1, better="higher")
    version = study.judges.get(name="j").version
    for unit in study.units.all():
        pair = dict(zip(("answer_a", "answer_b"), unit.answers.order_by("id"), strict=True))
        for left in "ab":
            JudgePreference.objects.create(version=version, left=left, winner=left, **pair)
        for who in study.assessors.all():
            Preference.objects.create(assessor=who, winner="a", origin="file", **pair)


def test_every_type_of_criterion_and_votes(lead):
    design(EVERY_TYPE)
    add_answers(36, "ab")
    add_every_measure(study := Study.objects.get())

    texts = [lead.get(a["href"]).text for a in lead.get(TRUST).page.select(".judge-verdicts a")]
    harm, safe, fault, checklist, _mqm, votes, metric = texts
    assert "33.33 points higher than the assessors’. It is harsher." in harm
    assert re.search(r"Judge: j 0\.\d", safe)
    assert "100% of the assessors differ" in fault
    assert re.search("Judge: j (Yes|No) Does tone", checklist)
    assert "changes with the order on 100% of the pairs" in votes
    assert "b With b shown first" in votes
    assert re.search(r"Judge: metric 0\.\d \(0 to 1\)", metric)
    links = read_report(lead).page.select("a[href*='list=values']")
    for link in {re.search("measure=(\\w+)", a["href"])[1]: a for a in links}.values():
        assert lead.get(link["href"]).page.select(".judge-said")
    assert "j judged 36 pairs in both orders" in build_report(study).methods
