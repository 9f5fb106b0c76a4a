import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from evaluation.models import Study
from evaluation.reports.team.assessor_quality import team_quality
from evaluation.stats.reliability.kappa import quadratic_kappa, vote_kappa
from tests.support.studies import PUBLIC_DATA, load, make_study, needs_public_data
from tests.support.teams import simulated_ratings

pytestmark = pytest.mark.django_db

HONEST = {"h1": "honest", "h2": "honest", "h3": "strict"}


def conduct_of(study):
    conduct = team_quality(study)
    return {assessor.name: conduct[assessor.pk] for assessor in study.assessors.all()}


def warnings(styles, *, timed=True, **options):
    study = make_study(units=20, systems="abc")
    rows = list(simulated_ratings(styles, units=20, systems="abc", **options))
    load("ratings", rows if timed else [r | {"seconds": None, "given_at": None} for r in rows])
    return {name: " ".join(c.warnings) for name, c in conduct_of(study).items() if c.warnings}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("style", "warning"),
    [("random", "Hardly agrees"), ("flat", "one value"), ("rushed", "rushing")],
)
def test_exactly_the_careless_and_the_copying_are_flagged(style, warning, seed):
    found = warnings(HONEST | {"careless": style, "copier": "h1"}, seed=seed)
    assert found.keys() == {"careless", "copier"}
    assert warning in found["careless"]
    assert "like h1: 60 of 60 judgments are identical. h1 gave them first." in found["copier"]


def test_without_times_both_of_an_identical_pair_are_named():
    assert warnings(HONEST | {"copier": "h1"}, timed=False).keys() == {"h1", "copier"}


@pytest.mark.parametrize("noise", [0.1, 0.3, 0.7, 2])
@pytest.mark.parametrize("team", [["h1", "h2"], ["h1", "h2", "h3", "h4"]])
def test_an_honest_team_is_not_flagged_however_easy_or_hard_the_task(team, noise):
    assert warnings(dict.fromkeys(team, "honest"), noise=noise) == {}


def test_never_judging_is_flagged():
    study = make_study(units=15)
    row = {"system": "a", "assessor": "k", "value": "", "status": "cannot_judge"}
    load("ratings", [row | {"unit": n} for n in range(1, 16)])
    assert conduct_of(study)["k"].warnings == ["Chose “cannot judge” 15 times out of 15."]


def test_a_near_copy_is_found_with_no_honest_pair_to_go_by():
    study = make_study(units=40, systems="abc")
    styles = {"h": "honest", "careless": "random", "copier": "h"}
    rows = list(simulated_ratings(styles, units=40, systems="abc"))
    for row in rows[2::45]:
        row["value"] = row["value"] % 5 + 1
    load("ratings", rows)
    assert "112 of 120" in conduct_of(study)["copier"].warnings[0]


def test_severity_and_pace():
    study = make_study()
    rows = "1,a,k,2,4\n1,a,l,3,\n1,a,m,5,\n1,b,k,4,10\n1,b,l,4,\n2,a,k,1,30\n"
    load("ratings", "unit,system,assessor,value,seconds\n" + rows)
    assert (conduct_of(study)["k"].severity, conduct_of(study)["k"].seconds) == (-25, {"rate": 10})
    load("respondents", "assessor,excluded\nm,Left\n")
    assert (conduct_of(study)["k"].severity, conduct_of(study)["m"].severity) == (-12.5, 62.5)


def test_always_choosing_one_side_is_flagged():
    study = make_study(units=20)
    row = {"system_a": "a", "system_b": "b", "assessor": "k"}
    load(
        "preferences",
        [row | {"unit": n, "winner": "ab"[n % 2], "left": "ab"[n % 2]} for n in range(1, 21)],
    )
    assert conduct_of(study)["k"].warnings == [
        "Presses one button for nearly every pair: 100% of the time."
    ]


def test_kappa_equals_the_formula_over_a_table_of_counts():
    a, b = np.random.default_rng(1).integers(5, size=(2, 50))
    b[:25] = a[:25]
    seen = np.histogram2d(a, b, bins=np.arange(6))[0]
    by_chance, gaps = np.outer(seen.sum(1), seen.sum(0)) / 50, np.subtract.outer(range(5), range(5))
    wanted = 1 - (gaps**2 * seen).sum() / (gaps**2 * by_chance).sum()
    assert quadratic_kappa(a, b) == pytest.approx(wanted)


def test_kappa_for_votes_is_cohens_with_every_pair_entered_both_ways():
    a, b = np.random.default_rng(1).choice(3, size=(2, 50), p=[0.7, 0.2, 0.1])
    b[:25] = a[:25]
    seen = np.histogram2d([*a, *2 - a], [*b, *2 - b], bins=np.arange(4))[0]
    assert vote_kappa(a / 2, b / 2) == pytest.approx(cohens_kappa(seen).kappa)


@needs_public_data
@pytest.mark.parametrize(
    ("name", "table"), [("summeval-op", "ratings"), ("pandalm", "preferences")]
)
def test_published_expert_teams_are_not_flagged(name, table):
    for part in ("units", "answers", table):
        load(part, PUBLIC_DATA / name / f"{part}.csv")
    team = conduct_of(Study.objects.get())
    assert {name: conduct.warnings for name, conduct in team.items()} == {
        "r1": [],
        "r2": [],
        "r3": [],
    }
