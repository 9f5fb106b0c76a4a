"""An installation with rows in every table, made as people would make it."""

import io
import json

from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.test import Client

from annotate.accounts.passwords import password_link
from annotate.accounts.tokens import issue_token
from annotate.exports.tables import TABLES, read_table
from annotate.sample import SLUG, SURVEY, sample_study
from evaluation.assessing.adjudication import settle
from evaluation.generation.background import start_run
from evaluation.loading.uploads import keep_upload
from evaluation.models import Study
from evaluation.reports.export import RESULTS, result_table
from evaluation.reports.results import Results
from evaluation.studies.design.configure import change_design
from evaluation.studies.looks import take_looks
from evaluation.tables.writing import write_file
from tests.support.crowd import Joiner
from tests.support.desk import Visitor
from tests.support.endpoint import Endpoint, completion
from tests.support.every_type import add_every_type
from tests.support.judge_rows import give_values, give_verdicts
from tests.support.studies import design, load, load_ratings, make_study
from tests.support.workbench import PASSWORD, Browser, make_user

ODD_TEXT = "눈치 \U0001f600 \"q\" 'q' \\N \\. %s\ta\r\nb\u2028\x85\x1a\ufeff\u202e e\u0301 \uf900"


def fill_every_table():
    """Returns the credentials, of which the database holds only hashes."""
    sample = sample_study(SLUG)
    sample_study(SURVEY)
    Joiner("panel-1", levels=("18-39", "f", "town")).finish_unit()
    kim = Visitor("김 선생", slug=SLUG)
    kim.save({kim.fields[0]: 2, kim.comments[0]: ODD_TEXT}, seconds=1 / 3)
    kim.save({kim.fields[0]: 5, kim.fields[1]: "cannot_judge", "flag": "A typo"})
    kim.finish_unit()
    answer, criterion = sample.units.earliest("id").answers.earliest("id"), sample.criteria.get()
    settle(answers=[answer.pk], criterion=criterion, value=4, comment="", lead="mina")
    answer.error_tags.create(name="직역")
    change_design(sample, {"guidelines": "Read closely."}, by="mina", reword=True)
    _generate_and_draft()
    add_conversation("talk")
    add_every_type("types")
    add_judges("judges")
    add_looks("looks")

    admin, lead = make_user("root", admin=True), make_user("mina", SLUG)
    group = Group.objects.create(name="readers")
    LogEntry.objects.log_actions(admin.pk, [group], ADDITION)
    permission = Permission.objects.get(codename="view_unit")
    group.permissions.add(permission)
    lead.groups.add(group)
    lead.user_permissions.add(permission)
    password_link(lead)
    Browser(lead).get(f"/studies/{SLUG}/team/").press("Add", username="root")
    Client().login(username="nobody", password="mistyped")
    return {"link": kim.link, "password": PASSWORD, "token": issue_token(lead, "script")}


def _generate_and_draft():
    with Endpoint() as endpoint:
        url = f'base_url = "{endpoint.url}"'
        design(
            f"[systems.a]\n{url}\nparameters = {{ top_p = 0.5, logit_bias = {{ 13 = -1.0 }} }}\n"
            "[systems.b]\n[setups.open]\ntemperature = 0.7\nmax_tokens = 64\n"
            f'[pairwise]\nsystems = ["a", "b"]\n[reader]\nmodel = "r"\n{url}\n'
            f'[drafting]\nmodel = "writer"\n{url}\n'
        )
        units = [{"id": n, "question": ODD_TEXT, "topic": "인사", "by": "x"} for n in (1, 2)]
        load("units", units)
        load("sources", "id,keyword,text\n1,고양이,Cats sleep.")
        replies = {1: completion(ODD_TEXT), 2: (400, {"error": {"message": "too long"}})}
        endpoint.reply = lambda call: replies.get(call.number, completion('["Cats are best."]'))
        study = Study.objects.get(slug="s")
        start_run(study, concurrency=1, by="mina")
        call_command("db_worker", "--batch", "--no-startup-delay", "--no-reload", verbosity=0)
        call_command("draft", "s", stdout=io.StringIO(), stderr=io.StringIO())
    load("answers", [{"unit": 1, "system": "b", "text": ""}])
    load("distributions", "unit,share_1,share_2,share_3,share_4,share_5\n1,.1,.2,.3,.2,.2")
    keep_upload(study, table="units", name="all bytes.bin", data=bytes(range(256)))
    lee = Visitor("lee").finish_unit()
    lee.get(f"{lee.desk}compare/").finish_unit(lambda *pair: "left")
    Browser().get(lee.link).get(f"{lee.desk}review/").press("Accept", question="Cats are good.")


def add_conversation(slug):
    """Two turns after a history, answered with steps and documents."""
    history = [{"role": "user", "content": ODD_TEXT}, {"role": "assistant", "content": "Hello."}]
    units = [{"id": 1, "question": "Weather?", "history": history}]
    load("units", [*units, {"id": 2, "question": "Shorter, please.", "follows": 1}], slug)
    call = {"id": "c1", "function": {"name": "weather", "arguments": '{"city": "서울"}'}}
    steps = [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "content": ODD_TEXT, "tool_call_id": "c1"},
    ]
    first = {"unit": 1, "text": "It rains.", "steps": steps, "documents": [ODD_TEXT]}
    load("answers", [first, {"unit": 2, "text": "Rain."}], slug, whose="agent")


def add_judges(slug):
    """A judge that was asked and then changed, and a metric."""
    asked = '[judges.j]\nbase_url = "http://judge.example/v1"\nparameters = { top_p = 0.5 }'
    make_study(f"[pairwise]\n{asked}\n[judges.bleu]\nmin = 0\nmax = 0.5", slug=slug)
    give_values("j", slug, reason=ODD_TEXT)
    give_verdicts("j", slug, reason=ODD_TEXT)
    give_values("bleu", slug, value=1 / 3)
    design('[judges.j]\ninstructions = "Be kind."', slug)


def add_looks(slug):
    """A study that has stopped at its one look."""
    make_study("assessors_per_unit = 1\n[stopping]", units=20, slug=slug)
    values = ((unit, *pair) for unit in range(1, 21) for pair in (("a", 5), ("b", 1 + unit % 3)))
    rows = ({"unit": u, "system": s, "assessor": "김 선생", "value": v} for u, s, v in values)
    load_ratings(rows, slug)
    take_looks(Study.objects.get(slug=slug))


def exports(names=TABLES, format="csv"):
    """These tables of every study, by `study/table`. It adds nothing to their logs."""
    found = {}
    for study in Study.objects.order_by("slug"):
        results = Results(study)
        for name in names:
            table = result_table(results, name) if name in RESULTS else read_table(study, name)
            text = b"".join(write_file(table, format)).decode()
            found[f"{study.slug}/{name}"] = json.loads(text) if format == "json" else text
    return found
