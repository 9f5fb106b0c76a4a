"""The admin's page for inviting and deactivating accounts."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotate.accounts.access import admin_or_404
from annotate.accounts.forms import PersonForm
from annotate.accounts.invitations import add_lead
from annotate.accounts.models import User
from annotate.accounts.passwords import VALID_DAYS, password_link
from annotate.accounts.revoking import end_access, links_to_renew
from annotate.accounts.study_titles import distinct_titles
from annotate.pages import form_page, posted, posted_id, show_link
from evaluation.models import Study


@form_page
def people(request: HttpRequest) -> HttpResponse:
    admin, action = admin_or_404(request), posted(request, "action")
    form = PersonForm(request.POST if action == "invite" else None)
    if form.is_valid():
        _invite(request, form, admin)
    elif request.method == "POST" and not form.is_bound:
        # Not oneself, so that there is always an admin left.
        others = User.objects.exclude(pk=admin.pk)
        _act(request, get_object_or_404(others, pk=posted_id(request, "user")), action, admin)
    else:
        users = User.objects.order_by("-is_active", "username").prefetch_related("leads__study")
        titles = distinct_titles(Study.objects.all())
        led = [(user, [titles[lead.study] for lead in user.leads.all()]) for user in users]
        context = {"form": form, "people": led, "valid_days": VALID_DAYS}
        return render(request, "accounts/people.html", context)
    return redirect("people")


@transaction.atomic
def _invite(request: HttpRequest, form: PersonForm, admin: User) -> None:
    is_admin = form.cleaned_data["is_admin"]
    user = User.objects.create_user(
        form.cleaned_data["username"], is_superuser=is_admin, is_staff=is_admin
    )
    if study := form.cleaned_data["study"]:
        add_lead(study, user, by=admin.username)
    show_link(request, user.username, password_link(user, made_by=admin))


@transaction.atomic
def _act(request: HttpRequest, user: User, action: str, admin: User) -> None:
    if action == "link":
        show_link(request, user.username, password_link(user, made_by=admin))
        return
    if action not in ("deactivate", "activate"):
        raise Http404
    if action == "deactivate" and (shut_out := end_access(user, by=admin.username)):
        messages.warning(request, links_to_renew(shut_out))
    user.is_active = action == "activate"
    user.save(update_fields=["is_active"])
    done = (
        _("%s can sign in again.")
        if user.is_active
        else _("%s is signed out, and their tokens and links have ended. Their studies stay.")
    )
    messages.success(request, done % user.username)
