"""An assessor who uses the pages, as a browser without JavaScript would."""

import secrets
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from django.test import Client

from annotate.accounts.invitations import invite
from evaluation.models import Study


def link_for(name, *, slug="s", role="assessor"):
    return invite(Study.objects.get(slug=slug), [name], role=role)[name]


def read_items(html):
    return _items(BeautifulSoup(html, "html.parser"))


def _items(page):
    """Each item's texts, with its decisions' names and values."""
    items = []
    for item in page.select(".item"):
        fields = {was["name"][4:]: was["value"] or None for was in item.select("[name^=was-j-]")}
        items.append(
            (
                [
                    text.get_text().strip()
                    for text in item.select(".texts:not(.chats) .prose, .rated .prose")
                ],
                fields,
            )
        )
    return items


def entries_for(path, values, *, were=None, seconds=None):
    """What the script of the page at this path sends."""
    return [
        {
            "id": secrets.token_hex(8),
            "task": path.split("/")[-2],
            "name": name,
            "value": str(value),
            "was": (were or {}).get(name, ""),
            "seconds": seconds,
        }
        for name, value in values.items()
    ]


class Visitor:
    def __init__(self, name, *, slug="s", role="assessor", client=None):
        self.client = client or Client()
        self.link = urlsplit(link_for(name, slug=slug, role=role)).path
        self.resume()

    def _arrive(self, response):
        self.response, self.html = response, response.content.decode()
        self.path = response.request["PATH_INFO"]
        self.desk = "/".join(self.path.split("/")[:3]) + "/"
        self.page = BeautifulSoup(self.html, "html.parser")
        self.items = _items(self.page)
        self.shown = {was["name"][4:]: was["value"] for was in self.page.select("[name^=was-]")}
        return self

    def get(self, path):
        return self._arrive(self.client.get(path, follow=True))

    def resume(self):
        return self.get(self.link)

    @property
    def texts(self):
        return [text for texts, _ in self.items for text in texts]

    @property
    def fields(self):
        return [name for _, fields in self.items for name in fields]

    @property
    def comments(self):
        return [name for name in self.shown if name.startswith("c-")]

    def send(self, entries):
        return self.client.post(f"{self.desk}save/", entries, content_type="application/json")

    def save(self, values, **options):
        """Send what the page's script sends, and return each entry's problem."""
        response = self.send(entries_for(self.path, values, were=self.shown, **options))
        self.reply = response.json()
        problems = [outcome["problem"] for outcome in self.reply["outcomes"]]
        if not any(problems):
            self.shown |= {name: str(value) for name, value in values.items()}
        return problems

    def submit(self, values):
        form = {f"was-{name}": value for name, value in self.shown.items()} | values
        return self._arrive(self.client.post(self.path, form, follow=True))

    def finish_unit(self, decide=lambda *texts: 3):
        return self.submit({name: decide(*texts) for texts, f in self.items for name in f})

    def finish_all(self, decide=lambda *texts: 3):
        for _ in range(200):
            if not self.items:
                return self
            self.finish_unit(decide)
        raise AssertionError("the work never ends")
