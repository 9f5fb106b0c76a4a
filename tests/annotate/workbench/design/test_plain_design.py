"""What the Design, Systems and Generate pages show and do for a plain study, and for a crowd."""

import io
import zipfile

import pytest
from django.core.management import call_command
from django.test import Client

from annotate.accounts.models import Link
from annotate.accounts.rounds import start_round_with_team
from evaluation.models import Answer, Endpoint, Study
from tests.support.desk import Visitor
from tests.support.studies import design, load, load_ratings, make_study
from tests.support.workbench import Browser, api_client, make_user

pytestmark = pytest.mark.django_db
NEW_SYSTEMS = "/studies/s/design/systems/new/"
COMPARING = '[pairwise]\n[crowd]\ntask = "compare"'


def study(slug="s"):
    return Study.objects.get(slug=slug)


def test_an_admin_adds_several_systems_and_their_endpoints_in_one_form():
    design("")
    admin = Browser(make_user("root", admin=True)).get(NEW_SYSTEMS)
    admin.press("More rows", name="gpt", endpoint="OpenAI", model="gpt-4o", name_2="chat app")
    assert not Endpoint.objects.exists()
    admin.press("Save", name_7="gpt", endpoint_7="other")
    assert admin.all(".error") == [
        "The study has one with this name already.",
        "This field is required.",
    ]
    admin.press("Save", name_7="ours", base_url="http://models.example/v1")
    assert [(s.name, s.model, str(s.endpoint)) for s in study().systems.all()] == [
        ("gpt", "gpt-4o", "OpenAI"),
        ("chat app", "", "None"),
        ("ours", "", "http://models.example/v1"),
    ]


@pytest.mark.parametrize("choice", ["OpenAI", "other"])
def test_a_lead_registers_no_endpoint_there(lead, choice):
    lead.get(NEW_SYSTEMS).press("Save", name="a", endpoint=choice, base_url="http://x.example/v1")
    assert "Select a valid choice" in lead.text
    assert not Endpoint.objects.exists()


def test_trials_say_what_they_do_to_the_work(lead):
    design('[systems.a]\nbase_url = "http://models.example/v1"')
    load("units", [{"id": n, "question": "q"} for n in range(100)])
    lead.get("/studies/s/generate/").press("Change", trials=3)
    # 200 answers, three assessors, and 20 seconds each.
    assert "More answers to get: 200. Rating so many takes the whole team about 3.3 h" in lead.text
    assert "This makes 300 calls" in lead.text
    assert "Trials: Ensure this value" in lead.press("Change", trials=0).text


def test_answers_beyond_the_trials_stay_until_the_lead_removes_those_not_judged(lead):
    design('[systems.a]\nbase_url = "http://models.example/v1"\n[setups.open]\ntrials = 3')
    slots = [{"unit": unit, "system": "a", "trial": n} for unit in (1, 2) for n in (1, 2, 3)]
    load("answers", [slot | {"question": "q", "text": f"try {slot['trial']}"} for slot in slots])
    load_ratings([slots[2] | {"assessor": "kim", "value": 4}])
    lead.get("/studies/s/generate/").press("Change", trials=1)
    assert "the answers of later trials stay (4)" in lead.text
    assert Answer.objects.count() == 6
    assert "removed: 3. Judged, and so kept: 1." in lead.press("Remove them").text
    left = Answer.objects.order_by("id").values_list("unit__key", "trial")
    assert list(left) == [("1", 1), ("1", 3), ("2", 1)]


def test_design_shows_what_is_used_and_folds_the_rest(lead):
    make_study()
    shown = ".beside > .parts > .card > h2"
    assert lead.get("/studies/s/design/").all(shown) == ["Criteria"]
    assert len(lead.all("#unused .card")) == 7
    design("[pairwise]\n[judges.j]")
    assert lead.get("/studies/s/design/").all(shown) == ["Criteria", "Comparing in pairs", "Judges"]
    assert lead.get("/studies/s/systems/").all("thead th") == ["System", "Answers"]


def test_a_page_names_no_key_and_a_file_does(lead):
    make_study("[stopping]")
    lead.get("/studies/s/design/").press("Save", assessors_per_unit=0)
    assert "is answered by ratings, so rating can’t be off" in lead.text
    assert "stopping." not in lead.text
    file = io.BytesIO(b"assessors_per_unit = 0")
    assert "stopping.criterion: is never rated" in lead.press("Apply", file=file).text


def test_a_crowd_that_compares_turns_rating_off_once(lead):
    lead.get("/studies/s/design/crowd/").press("Save", task="compare")
    assert "rating is off" in lead.text
    assert study().assessors_per_unit == 0
    design("assessors_per_unit = 3")
    design(COMPARING)
    assert study().assessors_per_unit == 3
    design(COMPARING + "\n[stopping]", "by-file")
    assert study("by-file").assessors_per_unit == 0


@pytest.mark.parametrize(
    ("before", "file"),
    [
        (lambda: None, f"assessors_per_unit = 3\n{COMPARING}"),
        (lambda: None, f'{COMPARING}\n[stopping]\ncriterion = "quality"'),
        (lambda: None, "[crowd]"),
        (lambda: Visitor("kim"), COMPARING),
        (lambda: load_ratings("unit,system,assessor,value\n1,a,kim,4"), COMPARING),
    ],
)
def test_rating_stays_on_where_it_is_wanted(before, file):
    make_study()
    before()
    design(file)
    assert study().assessors_per_unit == 3


def test_a_population_attribute_is_removed_on_a_page(lead):
    load("population", "attribute,level,share\nage,young,.4\nage,old,.6\nsex,f,.5\nsex,m,.5")
    lead.get("/studies/s/design/").follow("Population").press("Remove")
    assert set(study().population.values_list("attribute", flat=True)) == {"sex"}


def test_every_way_to_start_a_round_warns_of_missing_answers():
    make_study()
    load("units", [{"id": 3, "question": "q"}])
    call_command("round", "s", "t", "--keep", "a", stderr=(said := io.StringIO()))
    assert '"a" lacks answers on 1 of 3 units' in said.getvalue()
    client, body = api_client(make_user("mina", "s")), {"slug": "u", "keep": ["b"]}
    reply = client.post("/api/v1/studies/s/rounds/", body, content_type="application/json")
    assert [w[:30] for w in reply.json()["warnings"]] == ['"b" lacks answers on 1 of 3 un']


def test_a_link_deleted_in_the_admin_ends_in_every_round():
    make_study()
    kim = Visitor("kim")
    Visitor("lee")
    start_round_with_team(study(), "t", keep=["a"], by="mina")
    admin, link = Browser(make_user("root", admin=True)), Link.objects.earliest("id")
    admin.client.post(f"/admin/accounts/link/{link.pk}/delete/", {"post": "yes"})
    assert list(Link.objects.values_list("assessor__name", flat=True)) == ["lee", "lee"]
    assert Client().get(kim.link).status_code == 404


def test_only_an_admin_downloads_a_backup(transactional_db):
    make_study()
    assert Browser(make_user("mina", "s")).client.post("/backup/").status_code == 404
    admin = Browser(make_user("root", admin=True)).get("/backup/").press("Download a backup")
    with zipfile.ZipFile(io.BytesIO(admin.content)) as archive:
        assert any(b"answer 1 a" in archive.read(name) for name in archive.namelist())


def test_the_api_gives_the_main_table_its_options():
    make_study()
    load_ratings("unit,system,assessor,value\n1,a,kim,4\n2,a,kim,4")
    client, address = api_client(make_user("mina", "s")), "/api/v1/studies/s/tables/main_table.csv"
    assert b"75" in client.get(address).getvalue()
    assert b"75" not in client.get(address, {"scale": "points", "intervals": "no"}).getvalue()
    assert client.get(address, {"scale": "7"}).status_code == 400
