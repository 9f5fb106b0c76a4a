"""The overview's form for the first models, and its primary button."""

import pytest

from annotate.accounts.invitations import invite
from annotate.sample import sample_study
from evaluation.models import Answer, Endpoint, GenerationRun, Setup, System
from tests.support.studies import design, load, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db
HOME, ADDRESS = "/studies/s/", "http://127.0.0.1:9/v1"


@pytest.fixture
def units():
    load("units", [{"id": n, "question": f"Why {n}?"} for n in range(120)])


@pytest.fixture
def counted(lead, units):
    Endpoint.objects.create(name="Ours", base_url=ADDRESS)
    return lead.get(HOME).press("Count the calls", models="a\r\n b, c\r\n\r\nd\ne\na")


def test_the_calls_are_shown_before_anything_is_stored(counted):
    assert counted.all("#cost-3") == ["This makes 1,800 calls. The team rates for about 30.0 h."]
    assert "Why 0?" in counted.all(".prompt")[0]
    assert not System.objects.exists()
    counted.press("Generate 3 trials")
    run = GenerationRun.objects.get()
    assert (run.total, run.systems, Setup.objects.get().trials) == (1800, [*"abcde"], 3)
    assert counted.path == f"{HOME}runs/{run.pk}/"
    assert "Make their links" not in counted.text


def test_no_run_makes_other_calls_than_were_shown(counted):
    assert "has changed" in counted.press("Generate 3 trials", models="a\nb").text
    load("units", [{"id": "late", "question": "q"}])
    assert "This makes 726 calls" in counted.press("Generate 3 trials").text
    assert not System.objects.exists()
    design("[systems.z]")
    assert "nothing was added" in counted.press("Generate 3 trials").text
    assert not GenerationRun.objects.exists()


def test_models_can_be_added_without_a_run(counted):
    assert "This makes 600 calls" in counted.press("Only add them").text
    assert counted.path == f"{HOME}generate/"
    assert not GenerationRun.objects.exists()


def test_only_an_admin_names_a_new_endpoint(counted):
    counted.press("Generate 1 trial", endpoint="", base_url=f"{ADDRESS}/other")
    assert counted.all(".error") == ["This field is required."]
    assert "Select a valid choice" in counted.press("Generate 1 trial", endpoint="OpenAI").text
    admin = Browser(make_user("root", admin=True)).get(HOME)
    admin.press("Count the calls", models="a", endpoint="", base_url=ADDRESS, key_env="UNSET_KEY")
    assert "set UNSET_KEY where the server is started" in admin.text
    assert Endpoint.objects.count() == 1
    admin.press("Only add them")
    assert System.objects.get().endpoint.key_env == "UNSET_KEY"


def test_a_lead_with_no_endpoint_is_led_to_add_systems(lead, units):
    assert lead.get(HOME).all(".primary") == ["Add systems"]


def test_the_primary_button_invites_only_while_people_are_needed(lead):
    invite(sample_study(), ["visitor"], role="assessor")
    sample = Browser(make_user("root", admin=True)).get("/studies/sample/")
    assert sample.all(".finding, .primary") == [
        "The assessors are at work.",
        "See the results so far",
    ]
    make_study()
    lead.get(HOME).press("Make their links", name="kim")
    assert lead.all(".primary") == ["Invite assessors"]


def test_an_answer_beyond_the_trials_says_that_it_will_not_be_missing(lead):
    load("answers", "unit,question,system,trial,text\n1,q,a,1,x\n1,q,a,2,y")
    design("[setups.open]\ntrials = 1")
    first, second = Answer.objects.order_by("trial")
    assert "beyond the setup’s number, which is 1" in lead.get(f"{HOME}answers/{second.pk}/").text
    assert "Answers removed: 1." in lead.press("Remove").text
    assert "beyond" not in lead.get(f"{HOME}answers/{first.pk}/").text
    assert "counts as missing again" in lead.press("Remove").text


def test_the_trials_can_be_raised_once_all_answers_are_in(lead):
    design(f'[systems.a]\nbase_url = "{ADDRESS}"')
    load("answers", "unit,question,system,text\n1,q,a,x")
    lead.get(HOME).follow("Change the trials").press("Change", trials=3)
    assert "This makes 2 calls" in lead.text


def test_an_address_that_is_not_used_blocks_nothing(counted):
    admin = Browser(make_user("root", admin=True)).get(HOME)
    admin.press("Count the calls", models="a", endpoint="", base_url="no address", key_env="1 2")
    assert len(admin.all(".other-address .error")) == 2
    chosen = str(Endpoint.objects.get().pk)
    admin.press("Generate 1 trial", endpoint=chosen)
    assert GenerationRun.objects.get().total == 120
    admin.get(f"{HOME}design/systems/new/").press("Save", name="A", base_url="no address")
    assert '"A" and "a" are kept as two systems' in admin.text


def test_look_alike_models_are_one_or_are_warned_of(counted):
    counted.press("Count the calls", models="a\na\u200b\n\ufeff\nA")
    assert counted.all("#calls .warning") == ['Warning: "A" and "a" are kept as two systems.']
    counted.press("Generate 1 trial")
    assert sorted(GenerationRun.objects.get().systems) == ["A", "a"]
