"""What splits the results: the units' categories, or the values of a tag."""

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.text import listed, quoted

NO_CATEGORY = "(none)"
#: The tag that every unit has in a study with conversations: its own, or else its place.
TURN = "turn"


def tag_names(study: Study) -> list[str]:
    """The tags that results can be split by."""
    tags = study.units.filter(role=Unit.Role.TEST).values_list("tags", flat=True)
    names = {name for found in tags.order_by().distinct() for name in found}
    return sorted(names | {TURN} if has_conversations(study) else names)


def has_conversations(study: Study) -> bool:
    return study.units.filter(role=Unit.Role.TEST, follows__gt="").exists()


def unit_categories(study: Study, tag: str, conversations: Conversations) -> dict[str, str]:
    """Each test unit's category, or else its value of the tag, in the order of the units."""
    if tag and tag not in (names := tag_names(study)):
        refusal = _("No unit has the tag %(tag)s. The tags are: %(names)s")
        raise InputError(refusal % {"tag": quoted(tag), "names": listed(names) or _("none")})
    units = study.units.filter(role=Unit.Role.TEST).order_by("id")
    if tag == TURN and has_conversations(study):
        turns = {
            key: tags.get(TURN, "").strip() or str(conversations.turn(key))
            for key, tags in units.values_list("key", "tags")
        }
        # A file may hold a turn before the one that it follows.
        return {key: turns[key] for key in sorted(turns, key=conversations.turn)}
    return {
        key: (value.get(tag, "").strip() if tag else value) or NO_CATEGORY
        for key, value in units.values_list("key", "tags" if tag else "category")
    }
