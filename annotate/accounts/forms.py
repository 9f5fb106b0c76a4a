"""The forms for signing in, setting a password, inviting a lead and naming a token."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotate.accounts.models import User
from annotate.accounts.study_titles import distinct_titles
from annotate.forms import Line
from evaluation.models import Study

_PASSWORD_HELP = _("At least 8 characters, and not a common password.")


class SignInForm(auth.AuthenticationForm):
    error_messages = auth.AuthenticationForm.error_messages | {
        "invalid_login": _("The user name or the password is wrong.")
    }

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["username"].label = _("User name")


class PasswordChangeForm(auth.PasswordChangeForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        del self.fields["old_password"].widget.attrs["autofocus"]
        self.fields["new_password1"].help_text = _PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class _NewName(forms.Form):
    username = auth.UsernameField(
        label=_("User name"),
        max_length=150,
        validators=[User.username_validator],
        help_text=_("Letters and digits, or an email address. No spaces."),
    )

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if not self.fields["username"].disabled and User.objects.filter(username__iexact=name):
            raise ValidationError(_("Someone has this user name already."))
        return name


def _new_password(label: Any, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


class WelcomeForm(_NewName):
    password = _new_password(_("Password"), _PASSWORD_HELP)
    again = _new_password(_("Password again"))

    def __init__(self, data: Any, *, user: User | None) -> None:
        super().__init__(data, initial={"username": user and user.username})
        if user:
            self.fields["username"].disabled, self.fields["username"].help_text = True, ""
        self.fields["password" if user else "username"].widget.attrs["autofocus"] = True

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password)
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise ValidationError(_("The two passwords differ."))


class PersonForm(_NewName):
    study = forms.ModelChoiceField(
        Study.objects.order_by("slug"),
        label=_("Study to lead"),
        required=False,
        empty_label=_("None: they will create their own"),
    )
    is_admin = forms.BooleanField(
        label=_("Also an admin"),
        required=False,
        help_text=_("Admins open every study, register endpoints and invite leads."),
    )

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        titles = distinct_titles(Study.objects.all())
        self.fields["study"].label_from_instance = titles.get  # type: ignore[attr-defined]


class TokenForm(forms.Form):
    name = Line(label=_("What it is for"))
