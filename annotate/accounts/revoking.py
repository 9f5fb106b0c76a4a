"""Revoking a person's access, and the links that they made, of which they may have copies."""

from collections import defaultdict
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, post_save, pre_delete, pre_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from annotate.accounts.models import Invitation, Lead, Link, User, same_links
from annotate.accounts.sessions import SessionStore
from evaluation.models import Activity, Assessor, Study
from evaluation.text import listed

_BY_ADMIN = "admin"


@transaction.atomic
def end_access(user: User, *, by: str) -> list[Assessor]:
    """End an account's sessions, tokens, invitations and links. Returns who lost their link."""
    shut_out = end_links(links_of(user), Study.objects.all(), by=by)
    Session.objects.filter(pk__in=list(_sessions(user))).delete()
    Invitation.objects.filter(Q(user=user) | Q(made_by=user)).delete()
    user.tokens.all().delete()
    return shut_out


def links_of(user: User) -> Q:
    """Select the links that the account made, was given, or opened while signed in."""
    opened = [link for session in _sessions(user).values() for link in session.get("links", [])]
    own_desks = Q(assessor__name=user.username, assessor__study__in=user.leads.values("study"))
    return Q(made_by=user) | Q(lead__user=user) | own_desks | same_links(opened)


def end_links(which: Q, studies: QuerySet[Study], *, by: str) -> list[Assessor]:
    """Delete these links, and any made through them. Returns the assessors who now have none."""
    links = Link.objects.filter(which, Q(lead__study__in=studies) | Q(assessor__study__in=studies))
    reached = Link.objects.filter(Q(pk__in=links) | Q(made_through__in=links))
    # Read before the links go, since only they lead to these people.
    assessors = list(Assessor.objects.filter(links__in=reached).distinct())
    leads = list(Lead.objects.filter(links__in=reached, user=None).distinct())
    links.delete()
    people: list[Assessor | Lead] = [*assessors, *leads]
    shut_out = [person for person in people if not person.links.exists()]
    for person in shut_out:
        Activity.log(person.study, Activity.Action.REVOKE, person.name, by=by)
        if isinstance(person, Lead):
            person.delete()
    return [person for person in shut_out if isinstance(person, Assessor)]


def links_to_renew(shut_out: list[Assessor]) -> str:
    slugs = defaultdict(list)
    for assessor in sorted(shut_out, key=lambda assessor: assessor.pk):
        slugs[assessor.name].append(assessor.study.slug)
    names = listed([f"{name} ({', '.join(own)})" for name, own in slugs.items()])
    warning = _(
        "These assessors’ links came from that person, and no longer work: %s. Their work is "
        "kept. Renew their links under Team."
    )
    return warning % names


def _sessions(user: User) -> dict[str, dict[str, Any]]:
    rows, store = Session.objects.values_list("pk", "session_data").iterator(), SessionStore()
    decoded = ((key, store.decode(data)) for key, data in rows)
    return {key: data for key, data in decoded if data.get(SESSION_KEY) == str(user.pk)}


@receiver(pre_save, sender=User)
def _on_account_saved(instance: User, **_: object) -> None:
    """Revoke what the change ends. A signal, since the admin and fixtures change accounts too."""
    if (stored := User.objects.filter(pk=instance.pk).first()) is None:
        return
    # Also on the way back, for an account that was deactivated without being saved.
    if stored.is_active != instance.is_active:
        end_access(stored, by=_BY_ADMIN)
    elif stored.is_superuser and not instance.is_superuser:
        end_links(Q(made_by=stored), Study.objects.exclude(leads__user=stored), by=_BY_ADMIN)
        Invitation.objects.filter(made_by=stored).delete()


@receiver(pre_delete, sender=User)
def _on_account_deleted(instance: User, **_: object) -> None:
    end_access(instance, by=_BY_ADMIN)


@receiver(post_delete, sender=Link)
def _on_link_deleted(instance: Link, origin: object, **_: object) -> None:
    """Free the units of whoever is shut out. A signal, since the admin deletes links too."""
    if instance.assessor_id is None or isinstance(origin, Study | Assessor):
        return
    if assessor := Assessor.objects.filter(pk=instance.assessor_id, links=None).first():
        # Imported here, because planning would slow every command's start.
        from evaluation.assessing.team import free_units

        free_units(assessor)


@receiver(post_save, sender=Link)
def _on_link_made(instance: Link, raw: bool, **_: object) -> None:
    """Someone who is given a link is expected back."""
    if instance.assessor_id and not raw:
        Assessor.objects.filter(pk=instance.assessor_id, away=True).update(away=False)
