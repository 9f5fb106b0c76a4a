"""Judges' files on the upload page and in the API."""

import pytest

from evaluation.models import Assessor, Judge
from tests.support.studies import export, load, make_study
from tests.support.workbench import Browser, api_client, make_user, upload

pytestmark = pytest.mark.django_db

SCORES = "unit,system,judge,tact\n1,a,comet,0.25\n2,a,comet,0.75\n"


@pytest.fixture
def user():
    make_study("[criteria.tact]")
    return make_user("kim", "s")


def test_a_file_of_models_moves_to_their_table_and_gets_its_scale(user):
    lead = Browser(user).get("/studies/s/upload/")
    lead.press("Show", table="ratings", file=upload("r.csv", SCORES))
    lead.press("They are models").press("Its own scale: 0 to 1").press("Load")
    assert [row["value"] for row in export("judge_ratings")] == [0.25, 0.75]
    assert (Judge.objects.get().max, Assessor.objects.count()) == (1, 0)


def test_the_api_asks_for_the_scale_and_gives_the_table_back(user):
    api, tables = api_client(user), "/api/v1/studies/s/tables/"

    def send(table, **fields):
        return api.post(f"{tables}{table}/", {"file": upload("r.csv", SCORES)} | fields).json()

    assert "judge_ratings" in str(send("ratings")["error"]["questions"][0]["offers"][1])
    [offer] = send("judge_ratings")["error"]["questions"][0]["offers"]
    assert send("judge_ratings", **offer["fields"])["tallies"]["judge_ratings"]["added"] == 2
    data = api.get(f"{tables}judge_ratings.csv").getvalue().decode()
    assert load("judge_ratings", data).tallies["judge_ratings"].unchanged == 2
