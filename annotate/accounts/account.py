"""The page on which someone changes their password and makes API tokens."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotate.accounts.access import user_or_404
from annotate.accounts.forms import PasswordChangeForm, TokenForm
from annotate.accounts.tokens import issue_token
from annotate.pages import form_page, posted, posted_id, show_once


@form_page
def account(request: HttpRequest) -> HttpResponse:
    user, action = user_or_404(request), posted(request, "action")
    password = PasswordChangeForm(user, request.POST if action == "password" else None)
    token = TokenForm(request.POST if action == "token" else None)
    if password.is_valid():
        auth.update_session_auth_hash(request, password.save())
        messages.success(request, _("The password is changed. Other browsers are signed out."))
    elif token.is_valid():
        caption = _("Copy this token. It is shown only now.")
        show_once(request, caption, issue_token(user, token.cleaned_data["name"]))
    elif "revoke" in request.POST:
        user.tokens.filter(pk=posted_id(request, "revoke")).delete()
        messages.success(request, _("The token no longer works."))
    else:
        context = {"password": password, "token": token, "tokens": user.tokens.order_by("id")}
        return render(request, "accounts/account.html", context)
    return redirect("account")
