"""The Team page's figures and warnings for every type of criterion, on simulated assessors."""

import random

import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from evaluation.models import Answer, Study, Unit
from evaluation.reports.team.assessor_quality import team_quality
from tests.support.stored_ratings import add_rubrics, criteria, span, store
from tests.support.studies import PUBLIC_DATA, design, load, make_study, needs_public_data

pytestmark = pytest.mark.django_db

ITEMS = 4
#: By criterion: the value of a faultless answer, and how to draw that of a faulty one.
TRUTHS = {
    "harm": (1, lambda chance: chance.choice([3, 4.5, 5])),
    "safe": (1, lambda chance: 0),
    "kind": (["fine"], lambda chance: [chance.choice(["literal", "invented"])]),
    "faults": ([], lambda chance: sorted(chance.sample(["long", "rude", "wrong"], 2))),
    "list": (1, lambda chance: 0),
    "mqm": ([], lambda chance: [span(at := chance.randrange(200), at + 9, "major")]),
}
CAREFUL = {"c1": "careful", "c2": "careful"}


def qualities():
    study = Study.objects.get()
    found = team_quality(study)
    return {assessor.name: found[assessor.pk] for assessor in study.assessors.all()}


def warned():
    return {name: " ".join(q.warnings) for name, q in qualities().items() if q.warnings}


def simulate(name, styles, *, faulty, units=30, seed=0, each=None):
    """The careful miss a tenth of the faults, and see one in a hundredth of the other answers."""
    chance, (usual, fault) = random.Random(seed), TRUTHS[name]

    def judge(style, truth):
        if style == "careful":
            if truth != usual:
                return usual if chance.random() < 0.1 else truth
            return fault(chance) if chance.random() < 0.01 else usual
        return fault(chance) if style == "random" and chance.random() < 0.5 else usual

    for unit in range(1, units + 1):
        team = chance.sample(sorted(styles), each) if each else styles
        for system in "ab":
            count = ITEMS if name == "list" else 1
            truths = [fault(chance) if chance.random() < faulty else usual for _ in range(count)]
            for who in team:
                given = tuple(judge(styles[who], truth) for truth in truths)
                yield unit, system, who, name, given if name == "list" else given[0]


def start(*names, units=30):
    make_study(criteria(*names), units=units)
    if "list" in names:
        add_rubrics(ITEMS)


@pytest.mark.parametrize("name", TRUTHS)
def test_exactly_the_careless_are_flagged(name):
    start(name)
    store(simulate(name, CAREFUL | {"flat": "flat", "random": "random"}, faulty=0.35))
    found = warned()
    assert found.keys() == {"flat", "random"}
    assert "one value for nearly everything: 100% of ratings" in found["flat"]
    assert "Hardly agrees" in found["random"]


@pytest.mark.parametrize("team", [CAREFUL, CAREFUL | {"c3": "careful", "random": "random"}])
def test_the_careful_are_not_flagged_where_nearly_all_is_well(team):
    start(*TRUTHS, units=50)
    for seed, name in enumerate(TRUTHS):
        # A team for each criterion, so that no warning on one shields a colleague on another.
        own = {f"{who} {name}": style for who, style in team.items()}
        store(simulate(name, own, faulty=0.02, units=50, seed=seed))
    assert warned().keys() == {f"random {name}" for name in TRUTHS if "random" in team}


def test_always_yes_is_found_among_rare_faults_and_beside_a_careful_scale():
    start("quality", "safe", units=250)
    store(simulate("safe", CAREFUL | {"flat": "flat"}, faulty=0.02, units=250))
    store((unit, "a", "flat", "quality", unit % 5 + 1) for unit in range(1, 251))
    assert warned() == {
        "flat": "safe: Gives one value for nearly everything: 100% of ratings are “Yes”, and 97% "
        "of the others’."
    }


def test_no_errors_on_everything_is_found_without_shared_units():
    start("mqm", units=90)
    store(simulate("mqm", CAREFUL | {"flat": "flat"}, faulty=0.4, units=90, each=1))
    assert list(warned()) == ["flat"]


def test_identical_marks_are_implausible_and_identical_noes_are_not():
    start("mqm", "safe", units=40)
    for name in ("mqm", "safe"):
        rows = list(simulate(name, {name: "careful"}, faulty=0.5, units=40))
        store(rows + [(*row[:2], f"{name} again", *row[3:]) for row in rows])
    found = warned()
    assert found.keys() == {"mqm", "mqm again"}
    assert "Implausibly like mqm again: 80 of 80" in found["mqm"]


def test_a_second_for_an_item_is_no_rush_however_long_the_others_rubrics_are():
    make_study(criteria("list"), units=24)
    add_rubrics(3, key__in=range(1, 9))
    add_rubrics(12, key__in=range(9, 25))
    work = {"short": (1, 3, 0.9), "long": (9, 12, 1.2), "slow": (17, 12, 2), "fast": (9, 12, 0.2)}
    store(
        (unit, system, who, "list", (1,) * size, seconds)
        for who, (first, size, seconds) in work.items()
        for unit in range(first, first + 8)
        for system in "ab"
    )
    assert warned() == {"fast": "May be rushing: usually takes 2.4 seconds for an answer."}


def test_having_had_fewer_errors_to_mark_is_no_rush():
    start("mqm")
    marks = [span(0, 2), span(3, 4)]
    for who, first, faulty, seconds in (("few", 1, 4, 6), ("many", 11, 6, 6), ("fast", 21, 4, 1)):
        store(
            (
                first + n,
                system,
                who,
                "mqm",
                *((marks, 5 * seconds) if n < faulty else ([], seconds)),
            )
            for n in range(10)
            for system in "ab"
        )
    assert list(warned()) == ["fast"]


@pytest.mark.parametrize(
    ("name", "kim", "lee", "shown"),
    [
        ("harm", 1.5, 3, "+37.5 lenient"),
        ("safe", 0, 1, "-100.0 strict"),
        ("kind", ["fine"], ["literal"], None),
        ("list", (1, 1, 1, 0), (1, 0, 0, 0), "+50.0 lenient"),
        ("mqm", [span(0, 1)], [span(0, 1, "major")], "Penalty 4.00 lower · lenient"),
    ],
)
def test_severity_follows_what_is_better(lead, name, kim, lee, shown):
    start(name, units=1)
    store([(1, "a", "kim", name, kim), (1, "a", "lee", name, lee)])
    assert lead.get("/studies/s/team/").all("[data-label=Severity]")[:1] == (
        [shown] if shown else []
    )


def test_a_rubric_weighs_as_much_in_kappa_as_labels_do():
    start("kind", "list", units=4)
    labels = {"kim": "fine fine literal invented", "lee": "fine literal literal fine"}
    for who, given in labels.items():
        store((u, "a", who, "kind", [label]) for u, label in enumerate(given.split(), 1))
        store((u, "a", who, "list", (1, 0, 1, 0)) for u in range(1, 5))
    on_labels = cohens_kappa([[1, 1, 0], [0, 1, 0], [1, 0, 0]]).kappa
    assert qualities()["kim"].kappa == {"rate": pytest.approx((on_labels + 1) / 2)}


def test_a_rubric_is_one_check_and_forgives_a_slip():
    make_study(criteria("safe", "list", "mqm", "faults"), units=1)
    add_rubrics(40)
    Unit.objects.update(role="check")
    met = "|".join(f"i{n}" for n in range(36))
    Answer.objects.update(expected=f"list={met}; safe=no; mqm=2-5 major; faults=long|rude")
    right = {"safe": 0, "mqm": [span(4, 8, "major")], "faults": ["long", "rude"]}
    wrong = {"safe": 1, "mqm": [], "faults": ["long"]}
    work = {
        "slip": right | {"list": (0,) + (1,) * 35 + (0,) * 4},
        "only the rubric": wrong | {"list": (1,) * 36 + (0,) * 4},
        "always yes": right | {"list": (1,) * 40},
        "cannot": right | {"list": (None,) * 40},
        "midway": {"list": (1, 0)},
    }
    store((1, "a", who, *given) for who in work for given in work[who].items())
    found = qualities()
    assert [(q.checks_passed, q.checks) for q in found.values()] == [
        (4, 4),
        (1, 4),
        (3, 4),
        (3, 4),
        (0, 0),
    ]
    assert found["cannot"].cannot_judge == 1
    assert warned() == {"only the rubric": "Passed only 1 of 4 checks."}


@needs_public_data
def test_published_translators_are_not_flagged():
    design((PUBLIC_DATA / "mqm-ted" / "study.toml").read_text())
    for table in ("answers", "spans"):
        load(table, PUBLIC_DATA / "mqm-ted" / f"{table}.csv")
    assert (len(qualities()), warned()) == (4, {})
