"""An assessor who uses the pages, as a browser without JavaScript would."""

from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from django.test import Client

from annotate.accounts.invitations import invite
from evaluation.models import Study


def link_for(name, *, slug="s", role="assessor"):
    return invite(Study.objects.get(slug=slug), [name], role=role)[name]


def read_items(html):
    """Each item's texts, with its fields' names and values."""
    items = []
    for item in BeautifulSoup(html, "html.parser").select(".item"):
        fields = {field["name"]: None for field in item.select("input")}
        fields |= {field["name"]: field["value"] for field in item.select("input[checked]")}
        items.append(([text.get_text().strip() for text in item.select(".prose")], fields))
    return items


class Visitor:
    def __init__(self, name, *, slug="s", role="assessor", client=None):
        self.client = client or Client()
        self.link = urlsplit(link_for(name, slug=slug, role=role)).path
        self.resume()

    def _arrive(self, response):
        self.response, self.html = response, response.content.decode()
        self.path = response.request["PATH_INFO"]
        self.items = read_items(self.html)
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

    def save(self, entries):
        """Send what the page's script sends."""
        return self.client.post(self.path, entries, headers={"Accept": "application/json"})

    def submit(self, entries):
        return self._arrive(self.client.post(self.path, entries, follow=True))

    def finish_unit(self, decide=lambda *texts: 3):
        return self.submit({name: decide(*texts) for texts, f in self.items for name in f})

    def finish_all(self, decide=lambda *texts: 3):
        for _ in range(200):
            if not self.items:
                return self
            self.finish_unit(decide)
        raise AssertionError("the work never ends")
