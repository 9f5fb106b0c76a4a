"""A lead who uses the pages, as a browser without JavaScript would."""

import re

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotate.accounts.invitations import add_lead
from annotate.accounts.models import User
from annotate.accounts.tokens import issue_token
from evaluation.models import Study
from evaluation.reports.ratings.disagreements import find_disagreements
from evaluation.reports.report import build_report

PASSWORD = "a quiet otter 42"


def make_user(name, *slugs, admin=False):
    user = User.objects.create_user(name, password=PASSWORD, is_superuser=admin, is_staff=admin)
    for slug in slugs:
        add_lead(Study.objects.get(slug=slug), user, by=name)
    return user


def api_client(user):
    return Client(headers={"Authorization": f"Bearer {issue_token(user, 'test')}"})


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def routes(patterns=None, prefix=""):
    """Every route of the site but the Django admin's."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if not isinstance(pattern, URLResolver):
            yield route
        elif route != "admin/":
            yield from routes(pattern.url_patterns, route)


def address(route, study):
    """The route, filled in so that it leads to something of the study's."""
    rows = {
        "units": study.units,
        "answers": study.units.first().answers,
        "runs": study.runs,
        "systems": study.systems,
        "design/judges": study.judges,
    }
    row = next((rows[name] for name in rows if f"/{name}/" in route), study.systems).first()
    upload = study.uploads.first()
    values = {
        **dict.fromkeys(("slug", "desk"), study.slug),
        **dict.fromkeys(("pk", "id"), row.pk if row else 1),
        **dict.fromkeys(("format", "ending"), "csv"),
        "section": "systems",
        "table": "units",
        "kind": "rate",
        "token": upload.token if upload and "upload" in route else f"rate-{study.units.first().pk}",
    }
    if "/report." in route:
        values |= dict.fromkeys(("format", "ending"), "md")
    if "/plots/" in route:
        values |= dict.fromkeys(("format", "ending"), "svg")
        values["name"] = next((name for name, *_ in build_report(study).plots()), "none")
    if route.startswith("endpoints/") and (system := study.systems.exclude(endpoint=None).first()):
        values["pk"] = system.endpoint_id
    path = "/" + re.sub(r"<\w+:(\w+)>", lambda found: str(values.get(found[1], "x")), route)
    if route.endswith("disagreements/fold/"):
        whose = next((split.token for split in find_disagreements(study)), "x")
    elif route.endswith("/fold/"):
        whose = f"answer-{rows['answers'].first().pk}"
    else:
        return path
    return f"{path}?part=documents&of={whose}"


class Browser:
    def __init__(self, user=None):
        self.client = Client()
        if user:
            self.client.force_login(user)

    def _arrive(self, response):
        self.response, self.status = response, response.status_code
        self.path = response.wsgi_request.get_full_path()
        self.content = response.getvalue()
        is_page = response["Content-Type"].startswith("text/html")
        self.page = BeautifulSoup(self.content if is_page else "", "html.parser")
        self.text = " ".join(self.page.get_text().split())
        return self

    def get(self, path, **query):
        return self._arrive(self.client.get(path, query, follow=True))

    def post(self, path, fields):
        return self._arrive(self.client.post(path, fields, follow=True))

    def follow(self, words):
        link = next(a for a in self.page("a") if a.get_text().strip().startswith(words))
        href = link["href"]
        return self.get(self.path.partition("?")[0] + href if href.startswith("?") else href)

    def fields(self, form):
        values = {}
        for field in form.select(":is(input, textarea, select)[name]:not([disabled])"):
            if field.name == "textarea":
                value = re.sub("\r\n|\r|\n", "\r\n", field.get_text().removeprefix("\n"))
            elif field.name == "select":
                option = field.select_one("[selected]") or field.option
                value = option.get("value", option.get_text())
            elif field.get("type") in ("checkbox", "radio"):
                if not field.has_attr("checked"):
                    continue
                value = field.get("value", "on")
            else:
                value = field.get("value", "")
            values.setdefault(field["name"], []).append(value)
        return values

    def press(self, words, /, **values):
        """Send the form of the first such button, as the page filled it but for these values."""
        button = next(
            b
            for b in self.page.select("form button:not([type=button])")
            if b.get_text().strip().startswith(words)
        )
        form = button.find_parent("form")
        fields = self.fields(form) | values
        if button.has_attr("name"):
            fields[button["name"]] = button.get("value", "")
        if form.get("method") != "post":
            return self.get(self.path.partition("?")[0], **fields)
        return self.post(form.get("action", self.path), fields)

    def all(self, selector):
        return [" ".join(found.get_text().split()) for found in self.page.select(selector)]

    @property
    def secret(self):
        return self.page.select_one(".link input")["value"]
