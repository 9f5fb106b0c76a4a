"""The home page, and the pages that sign in by a private link or a password."""

from django.contrib import auth
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.accounts import access, passwords
from annotate.accounts.credentials import digest
from annotate.accounts.forms import SignInForm, WelcomeForm
from annotate.accounts.leading_on import desk_of_link
from annotate.accounts.models import Link, same_links
from annotate.pages import form_page, page, show_errors, submitted
from evaluation.assessing.blinding import blind_desk
from evaluation.studies.lifecycle import count_judgments
from evaluation.tables.limits import FILE_BYTES

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)


@page
def home(request: HttpRequest) -> HttpResponse:
    desks = [blind_desk(assessor) for assessor in access.desks(request)]
    studies = access.led_studies(request).order_by("-id")
    if request.user.is_authenticated:
        listed = {"desks": desks, "studies": studies, "most_bytes": FILE_BYTES}
        return render(request, "workbench/studies.html", listed)
    context = {"desks": desks, "studies": studies, "has_admin": passwords.has_admin()}
    return render(request, "accounts/home.html", context)


@page
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    link = Link.objects.filter(same_links([digest(token)])).order_by("lead__study_id").last()
    if link is None:
        return render(request, "accounts/unknown_link.html", status=404)
    access.remember_link(request, link)
    if link.lead:
        study = link.lead.study
        return redirect("results" if count_judgments(study) else "study", slug=study.slug)
    desk = desk_of_link(request, link.digest)
    assert desk is not None
    return redirect("desk:resume", desk=desk.token)


@form_page
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    if (invitation := passwords.find_invitation(secret)) is None:
        return render(request, "accounts/spent_link.html", status=404)
    form = WelcomeForm(submitted(request), user=invitation.user)
    if form.is_valid():
        with show_errors(form):
            name, password = form.cleaned_data["username"], form.cleaned_data["password"]
            auth.login(
                request, passwords.accept_invitation(invitation, username=name, password=password)
            )
            return redirect("home")
    context = {"form": form, "is_first": invitation.user is None}
    return render(request, "accounts/welcome.html", context)
