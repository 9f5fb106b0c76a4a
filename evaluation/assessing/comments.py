"""Joining the comments that two of an assessor's pages made on one item."""


def join_comments(stored: str, *, was: str, value: str) -> str:
    """What to store when a page changed `was` to `value`, and another has written `stored`.

    Texts are compared by whole lines. A page that goes on typing replaces only its own part.
    """
    theirs, before, mine = (f"\n{text}\n" for text in (stored, was, value))
    is_there = mine in theirs
    if was and before in theirs and not (is_there and len(value) > len(was)):
        head, _, tail = theirs.rpartition(before)
        return (head + (mine if value else "\n") + tail).strip()
    if is_there or not value:
        return stored
    return value if theirs in mine else f"{stored}\n{value}".strip()
