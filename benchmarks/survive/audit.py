"""Comparing what assessors were told with what is stored."""

from collections import Counter

from benchmarks.speed.studies import PEOPLE
from benchmarks.survive.assessors import STUDY, Team
from benchmarks.survive.site import Site, require

_COUNTS = f"""
print(Revision.objects.filter(rating__assessor__name__in={PEOPLE}).count())
print(round(sum(task.active_seconds for task in Task.objects.filter(assessor__name__in={PEOPLE}))))
"""


def faults(site: Site, team: Team) -> dict[str, int]:
    told = {
        (person.name, judgment.unit, judgment.system): int(judgment.entry["value"])
        for person in team.people
        for judgment in person.acknowledged
    }
    rows = [row for row in site.export(STUDY, "ratings") if row["assessor"] in PEOPLE]
    stored = {(row["assessor"], row["unit"], row["system"]): row["value"] for row in rows}
    revisions, seconds = map(int, site.python(_COUNTS).split())
    # A second row for a rating would break a constraint. But an entry that is applied twice also
    # shows in the time worked, to which each adds one second, and in the history of changes.
    found = {
        "lost": len(told.keys() - stored.keys()),
        "never given": len(stored.keys() - told.keys()),
        "wrong value": sum(stored.get(key, value) != value for key, value in told.items()),
        "doubled": max(len(rows) - len(stored), seconds - team.acknowledged),
        "wrong history": abs(revisions - (team.acknowledged - len(told))),
        "refused": sum(len(person.refusals) for person in team.people),
    }
    return dict(+Counter(found))


def audit(site: Site, team: Team) -> None:
    found = faults(site, team)
    require(team.acknowledged and not found, f"of {team.acknowledged:,} judgments: {found}")


def audit_the_audit(site: Site, team: Team) -> str:
    """Test the audit: lose, change and double one rating each, and expect just those."""
    first, second, third = team.people[:3]
    plain = "Rating.objects.filter(assessor__name={!r}, revisions=None)[0].pk"
    site.python(
        f"Rating.objects.filter(pk={plain.format(first.name)}).delete()\n"
        f"rating = Rating.objects.get(pk={plain.format(second.name)})\n"
        "Rating.objects.filter(pk=rating.pk).update(value=rating.value % 5 + 1)\n"
        "Receipt.objects.all().delete()"
    )
    third.send(third.acknowledged[-1:])
    found = faults(site, team)
    require(found == {"lost": 1, "wrong value": 1, "doubled": 1}, f"sabotage was seen as {found}")
    return f"After deliberate sabotage, the same audit finds {found}"
