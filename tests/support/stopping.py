"""Short ways to take a study to its looks, and to read them."""

import random

from evaluation.models import LookFinding, Stopping, Study
from evaluation.studies.looks import take_looks
from tests.support.studies import load_ratings, make_study

ONE_EACH = "assessors_per_unit = 1\n"


def findings(slug="s"):
    """Each finding's units, systems and verdict, once the looks that are due have been taken."""
    take_looks(Study.objects.get(slug=slug))
    rows = LookFinding.objects.filter(look__stopping__study__slug=slug)
    return list(rows.values_list("look__units", "system_a__name", "system_b__name", "verdict"))


def planned_units():
    take_looks(Study.objects.get())
    return Stopping.objects.get().units


def c_is_worst(text):
    """A rating by which a and b can't be told apart."""
    return random.Random(text).choice((1, 2) if text.endswith("c") else (4, 5))


def rate(units, systems="abc", *, by="lee", value=c_is_worst):
    rows = (
        {"unit": unit, "system": s, "assessor": by, "value": value(f"answer {unit} {s}")}
        for unit in units
        for s in systems
    )
    load_ratings(rows)


def near_first_look(toml=ONE_EACH, *, left=1, plan=""):
    """A study with looks at 21, 28 and 34 units, `left` short of the first. Returns their order."""
    make_study(f"{toml}\n[stopping]\n{plan}", units=34, systems="abc")
    order = planned_units()
    rate(order[: 21 - left])
    return order


FIRST_LOOK = [(21, "a", "b", "open"), (21, "a", "c", "a"), (21, "b", "c", "a")]
