import hashlib
import secrets
from collections.abc import Sequence

from annotate.accounts.models import Link
from annotate.server import site_address
from evaluation.errors import InputError
from evaluation.models import Assessor, Study
from evaluation.text import clean_name, quoted

ROLES = ("assessor", "lead")


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def invite(study: Study, names: Sequence[str], *, role: str) -> dict[str, str]:
    """Return a new link for each name. A known name keeps its work and its earlier links."""
    try:
        cleaned = [clean_name(name) for name in names]
    except ValueError as error:
        raise InputError(f"The name {error}.") from None
    for name in cleaned:
        if not name:
            raise InputError("A name is empty.")
        if cleaned.count(name) > 1:
            raise InputError(f"{quoted(name)} is named twice. Two people need two names.")

    links = {}
    with study.locked():
        for name in cleaned:
            people = study.leads if role == "lead" else study.assessors
            token = secrets.token_hex(20)
            Link.objects.create(digest=digest(token), **{role: people.get_or_create(name=name)[0]})
            links[name] = f"{site_address()}/link/{token}/"
        study.assessors.filter(name__in=study.leads.values("name")).update(is_lead=True)
    return links


def revoke(assessor: Assessor) -> None:
    """Shut out every link that the assessor has. Their work stays."""
    assessor.links.all().delete()
