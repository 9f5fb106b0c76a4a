"""Users, leads, their links and tokens, and the rows that guard signing in and forms."""

import secrets
from collections.abc import Iterable

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone

from evaluation.models import Assessor, Study
from evaluation.models.design import NamedModel
from evaluation.text import NAME_LENGTH

_KEY_LENGTH, _DIGEST_LENGTH = 40, 64


def link_key(digest: str) -> str:
    """The start of a link's digest, which is the same in each round that the link opens."""
    return digest[:_KEY_LENGTH]


def round_digest(digest: str) -> str:
    """A digest for the same link's row in another round."""
    return link_key(digest) + secrets.token_hex((_DIGEST_LENGTH - _KEY_LENGTH) // 2)


def same_links(digests: Iterable[str]) -> Q:
    """Select the links that have these digests, in all their rounds."""
    ends = ([link_key(d).ljust(_DIGEST_LENGTH, digit) for digit in "0f"] for d in digests)
    return Q(Q(pk__in=[]), *(Q(digest__range=pair) for pair in ends), _connector=Q.OR)


class User(AbstractUser):
    """A lead or an admin, who signs in with a password. Assessors never do."""


class Lead(NamedModel):
    """A person who leads one study. Without an account, they come in by a link."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="leads")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="leads")


class Link(models.Model):
    """A private link. Only its hash is stored, so a copy of the database opens no desk.

    It has a row for each round that it opens, so that one round can end it, or be deleted.
    """

    digest = models.CharField(max_length=64, unique=True)
    assessor = models.ForeignKey(Assessor, models.CASCADE, null=True, related_name="links")
    lead = models.ForeignKey(Lead, models.CASCADE, null=True, related_name="links")
    #: The account that made it, and the lead's link that let them in. It ends with either.
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    made_through = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    #: Given to a browser that showed only a participant's id.
    is_guest = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(assessor=None) ^ Q(lead=None), name="link_has_a_role"
            ),
        ]

    def __str__(self) -> str:
        return f"link of {self.assessor or self.lead}"

    def copy_for(self, holder: Assessor | Lead, *, through: "Link | None") -> "Link":
        """Have the link open another round too."""
        return holder.links.create(
            digest=round_digest(self.digest),
            made_by_id=self.made_by_id,
            made_through=through,
        )


class Invitation(models.Model):
    """A link that sets an account's password, once. One with no account makes the first admin."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()


class Token(models.Model):
    """Lets a script act as its user. Only its hash is stored."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=NAME_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)


class Attempt(models.Model):
    """A try at signing in or joining. Whose is hashed: a name may be a mistyped password."""

    digest = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class Submission(models.Model):
    """A form that a lead has just sent, so that a double click doesn't carry it out twice."""

    digest = models.CharField(max_length=64, unique=True)
    browser = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)
    #: Where it led and what it said, masked. Null while it is under way.
    outcome = models.BinaryField(null=True)


class SecretKey(models.Model):
    """The one row that signs sessions and cookies."""

    value = models.CharField(max_length=100)
