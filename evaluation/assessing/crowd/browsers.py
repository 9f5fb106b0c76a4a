"""Keeping apart the browsers that come with one participant's id.

An id stands in an address and on a panel's pages, so it is no secret. Each browser therefore sees
and changes only what it entered itself. One that came by the id alone is a guest, and has a key.
"""

from collections.abc import Iterable
from dataclasses import replace

from evaluation.assessing.blinding import BlindTask
from evaluation.models import Participant

#: The key of the browser that gave consent, and of any that has a lead's invitation.
FIRST = ""


class Browser:
    """One of a participant's browsers. Make it after reading the values, or under the lock."""

    def __init__(self, participant: Participant, key: str) -> None:
        participant.refresh_from_db(fields=["guest_entries"])
        self._participant, self._key = participant, key

    def owns(self, values: Iterable[tuple[str, object]]) -> bool:
        """Whether each of these fields, given by name and value, is empty or was filled here."""
        return all(self._writer(name) == self._key for name, value in values if value)

    def note(self, name: str) -> None:
        """Remember that the field was filled here."""
        if self._writer(name) != self._key:
            self._participant.guest_entries[_lasting_name(name)] = self._key
            self._participant.save(update_fields=["guest_entries"])

    def own_part(self, task: BlindTask) -> BlindTask:
        """The task without what was entered in another browser."""
        items = []
        for item in task.items:
            if not self.owns([(item.comment.name, item.comment.value)]):
                item = replace(item, comment=replace(item.comment, value=""))
            if self.owns((field.name, field.value) for field in item.decisions):
                items.append(item)
        flag = task.flag if self.owns([(flag_name(task.token), task.flag)]) else ""
        return replace(task, items=tuple(items), flag=flag)

    def _writer(self, name: str) -> str:
        return str(self._participant.guest_entries.get(_lasting_name(name), FIRST))


def flag_name(token: str) -> str:
    """The name under which the flag of the task with this token is remembered."""
    return f"flag-{token}"


def _lasting_name(name: str) -> str:
    """The part of a field's name that outlasts a change of the design: its prefix and item."""
    return "-".join(name.split("-")[:2])
