"""One-time links that set a password: for the first admin, a new lead, or one who forgot theirs."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.accounts import throttle
from annotate.accounts.credentials import digest, new_secret
from annotate.accounts.models import Invitation, User
from annotate.hosting.server import site_address
from evaluation.errors import InputError

VALID_DAYS = 7


def has_admin() -> bool:
    """Whether there is an admin who can sign in."""
    admins = User.objects.filter(is_superuser=True, is_active=True)
    return any(admin.has_usable_password() for admin in admins)


@transaction.atomic
def password_link(user: User | None, *, made_by: User | None = None) -> str:
    """Make a link for this account, or for the first admin. The one before it stops working."""
    Invitation.objects.filter(user=user).delete()
    secret = new_secret()
    expires_at = timezone.now() + timedelta(days=VALID_DAYS)
    Invitation.objects.create(
        digest=digest(secret), user=user, made_by=made_by, expires_at=expires_at
    )
    return f"{site_address()}/welcome/{secret}/"


def _valid() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find_invitation(secret: str) -> Invitation | None:
    found = _valid().filter(digest=digest(secret)).select_related("user").first()
    if found is None or (not found.user.is_active if found.user else has_admin()):
        return None
    return found


@transaction.atomic
def accept_invitation(invitation: Invitation, *, username: str, password: str) -> User:
    # Of two requests with the same link, only one deletes the row.
    if not _valid().filter(pk=invitation.pk).delete()[0]:
        raise InputError(_("This link has just been used."))
    user = invitation.user or User(username=username, is_superuser=True, is_staff=True)
    user.set_password(password)
    user.save()
    throttle.reset_tries(user.username)
    return user
