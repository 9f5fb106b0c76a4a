"""A type of criterion that exists only here works throughout, once it is in the dict."""

import json
import tomllib

import krippendorff
import pytest
from django.core.management import CommandError, call_command
from statsmodels.stats.inter_rater import cohens_kappa

from evaluation.criteria import TYPES
from evaluation.criteria.base import ControlChoice, CriterionType
from evaluation.errors import InputError
from evaluation.loading.blank_tables import blank_table
from evaluation.models import Criterion, Study
from evaluation.studies.design.current_design import write_study_file
from tests.support.desk import Visitor
from tests.support.report_pages import read_report
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db

COLOURS = ("red", "amber", "green")
LIGHT = '[criteria.safe]\ntype = "light"\n'
#: By assessor: their colours for system a on the three units, and then for system b.
GIVEN = {
    "kim": ["green", "green", "amber", "red", "red", "amber"],
    "lee": ["green", "red", "amber", "red", "amber", "amber"],
}


class TrafficLight(CriterionType):
    title = "Traffic light"
    level = "nominal"
    values = range(3)
    summary = "red, amber or green"
    control = "buttons"

    def choices(self):
        return [ControlChoice(word, word.title(), str(n)) for n, word in enumerate(COLOURS, 1)]

    def read(self, text):
        return COLOURS.index(text.lower()) if text.lower() in COLOURS else None

    def write(self, value):
        return COLOURS[int(value)]


@pytest.fixture(autouse=True)
def _plugged_in(monkeypatch):
    monkeypatch.setitem(TYPES, "light", TrafficLight)


def colour(assessor, unit, system):
    return GIVEN[assessor][int(unit) - 1 + 3 * "ab".index(system)]


@pytest.fixture
def rated(lead):
    """Kim rates at the desk, and Lee's ratings come from a file."""
    make_study(LIGHT, units=3)
    Visitor("kim").finish_all(lambda text: colour("kim", *text.split()[1:]))
    rows = [{"unit": u, "system": s, "assessor": "lee"} for u in "123" for s in "ab"]
    load("ratings", [r | {"safe": colour("lee", r["unit"], r["system"]).upper()} for r in rows])


def scores():
    return {row["system"]: row["score"] for row in export("scores", scope="overall")}


def test_it_goes_from_the_desk_and_a_file_to_the_report(rated, lead):
    assert scores() == pytest.approx({"a": 200 / 3, "b": 25})
    codes = [[COLOURS.index(word) for word in words] for words in GIVEN.values()]
    agreement = {row["statistic"]: row["value"] for row in export("agreement")}
    assert list(agreement) == ["alpha_nominal", "exact", "fleiss_kappa"]
    alpha = krippendorff.alpha(codes, level_of_measurement="nominal")
    assert agreement["alpha_nominal"] == pytest.approx(alpha)
    kappa = cohens_kappa([[1, 1, 0], [0, 2, 0], [1, 0, 1]]).kappa
    assert export("assessor_pairs")[0]["kappa"] == pytest.approx(kappa)

    report = read_report(lead).text
    assert "safe (red, amber or green)" in report
    assert f"nominal α was {alpha:.3f}" in report
    lead.get(next(a["href"] for a in lead.page("a") if "gave=green&gave=red" in a.get("href", "")))
    assert lead.all(".given b") == ["green", "red"]
    assert f"{kappa:.2f}" in lead.get("/studies/s/team/").text
    assert lead.get("/studies/s/planner/").status == 200


def test_its_values_are_exported_as_words_and_load_again(rated):
    ratings = export("ratings")
    assert [r["value"] for r in ratings] == [
        colour(r["assessor"], r["unit"], r["system"]) for r in ratings
    ]
    study = Study.objects.get(slug="s")
    file = write_study_file(study).decode()
    assert tomllib.loads(file)["criteria"] == {"safe": {"type": "light"}}
    make_study(file, units=3, slug="again")
    load("ratings", exported("ratings", "csv").decode(), "again")
    assert export("scores", "again") == export("scores")
    assert {row[-2] for row in blank_table("ratings", study).rows} == {"green"}


def test_a_lead_settles_it_in_words(rated, lead):
    lead.get("/studies/s/disagreements/")
    assert lead.all(".given b")[:2] == ["red", "green"]
    assert "Settled: green" in lead.press("Settle", value="green").text
    assert [row["value"] for row in export("settlements")] == ["green"]
    design("use_settled = true")
    assert scores()["a"] == pytest.approx(250 / 3)


def test_practice_gives_feedback_beside_a_scale():
    design(LIGHT + "[criteria.tact]")
    load("units", [{"id": "p", "question": "q", "role": "practice"}])
    answer = {"unit": "p", "system": "a", "text": "t"}
    with pytest.raises(
        InputError, match='"4" is not a value of "safe", which takes red, amber or green'
    ):
        load("answers", [answer | {"expected": "4"}])
    load("answers", [answer | {"expected": "safe=Red|amber; tact=4"}])
    kim = Visitor("kim")
    kim.submit(dict(zip(kim.fields, ("amber", 2), strict=True)))
    assert [" ".join(verdict.text.split()) for verdict in kim.page.select(".verdict")] == [
        "Safe · ✓ As intended: red or amber",
        "Tact · The intended rating is different: 4",
    ]


def test_other_values_are_refused():
    make_study(LIGHT)
    with pytest.raises(
        InputError, match=r'row 2.*"2" is not a value of "safe", which takes red, amber'
    ):
        load("ratings", "unit,system,assessor,safe\n1,a,lee,2")
    kim = Visitor("kim")
    for value in (2, "Green"):
        assert "doesn’t fit the question" in kim.save({kim.fields[0]: value})[0]
    design('[criteria.safe]\ntype = "scale"')
    assert "changed after this page was opened" in kim.save({kim.fields[0]: 2})[0]
    assert export("ratings") == []


def test_a_study_file_sets_only_the_keys_of_the_type():
    with pytest.raises(InputError, match=r'safe\.type: "lamp" is not one of scale, .*, light'):
        design('[criteria.safe]\ntype = "lamp"')
    with pytest.raises(InputError, match=r"safe\.max: is not a key of a criterion of the type"):
        design(LIGHT + "max = 3")
    design("[criteria.safe]\nmax = 7\nlabels = { 7 = 'Best' }")
    design(LIGHT)
    assert list(Criterion.objects.values_list("type", "max", "labels")) == [("light", 5, {})]


def test_the_type_is_fixed_by_a_rating(rated):
    with pytest.raises(InputError, match=r"safe\.type: can't change, because the criterion has"):
        design('[criteria.safe]\ntype = "scale"')


def test_a_fixture_cannot_name_an_unknown_type(tmp_path):
    design("")
    fields = {"study": ["s"], "name": "safe", "type": "lamp"}
    (path := tmp_path / "f.json").write_text(
        json.dumps([{"model": "evaluation.criterion", "fields": fields}])
    )
    with pytest.raises(CommandError, match=r'"lamp" is not one of scale, .*, light'):
        call_command("loaddata", path, verbosity=0)


def test_the_form_offers_it_with_its_own_fields(lead):
    lead.get("/studies/s/design/").follow("Add a criterion")
    lead.press("Save", name="safe", type="light", max=7)
    assert "safe red, amber or green" in lead.text
    lead.follow("safe")
    assert lead.page.select("[name=min], [name=max], [name=labels]") == []
    assert "Saved" in lead.press("Save", description="Is it safe?").text
