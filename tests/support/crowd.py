"""A survey with a public link, and participants whose browser has no JavaScript."""

from bs4 import BeautifulSoup
from django.test import Client

from evaluation.models import Crowd
from tests.support.desk import Visitor
from tests.support.studies import design, load

SURVEY_TABLES = ("opinions", "population", "distributions")
BACKGROUND = """
[background.age]
levels = ["young", "old"]
[background.gender]
levels = ["f", "m"]
labels = { f = "Woman" }
"""


def make_survey(*, questions=6, per_stratum=2, per_person=10, strata="age", crowd="", checks=True):
    design(
        f'[survey]\nstrata = "{strata}"\nper_stratum = {per_stratum}\n{BACKGROUND}'
        f'[crowd]\nopen = true\nper_person = {per_person}\ncompletion_code = "DONE-42"\n{crowd}'
    )
    units = [{"id": f"q{n}", "question": f"Question {n}"} for n in range(questions)]
    check = {"role": "check"}
    if checks:
        units.append({"id": "a", "question": "Attention", "expected": "4|5"} | check)
        units += [{"id": f"p{n}", "question": f"Same {n}", "group": "g"} | check for n in range(3)]
    load("units", units)


def public_path():
    return f"/join/{Crowd.objects.get().token}/"


def form_values(html, levels):
    """What the consent or background form sends, with these levels chosen."""
    form = BeautifulSoup(html, "html.parser").select_one("main > form")
    values = {field["name"]: field["value"] for field in form.select("[type=hidden]")}
    chosen = (field for field in form.select("[type=radio]") if field["value"] in levels)
    last = {"answered": ""} if form.select("[name=answered]") else {"consent": "yes"}
    return values | {field["name"]: field["value"] for field in chosen} | last


class Joiner(Visitor):
    def __init__(self, panel_id="", levels=("young", "f"), client=None):
        self.client = client or Client()
        self.link = f"{public_path()}?PROLIFIC_PID={panel_id}" if panel_id else public_path()
        self.resume()
        for _step in range(2):
            if self.page.select("[name=nonce]"):
                self.last_form = form_values(self.html, levels)
                self._arrive(self.client.post(self.link, self.last_form, follow=True))

    def answer_all(self, decide=lambda text: 4):
        """Returns the questions in the order in which they came."""
        seen = []
        while self.items:
            seen += self.texts
            self.finish_unit(decide)
        return seen
