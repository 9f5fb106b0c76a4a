"""What an answers file is asked about its cells can be answered on the page and by the API."""

import pytest

from evaluation.models import Answer
from tests.support.studies import design
from tests.support.workbench import api_client, make_user, upload

pytestmark = pytest.mark.django_db

INDEXES = (
    "system,model,question,A,B,C,answer,response\n"
    "You are a tutor.,m,Which floats?,cork,lead,gold,A,0\n"
    "You are a tutor.,m,Which rusts?,wool,iron,glass,B,1\n"
)


def chosen():
    return sorted(Answer.objects.values_list("system__name", "outcome"))


def test_the_preview_asks_about_a_system_prompt_and_about_indexes(lead):
    lead.get("/studies/s/upload/").press("Show", table="answers", file=upload("a.csv", INDEXES))
    assert "count the options from 0 or 1" in lead.text
    lead.press("Leave it out").press("Update", key_base="0").press("Load")
    assert chosen() == [("m", "1"), ("m", "2")]


def test_the_api_takes_the_same_answers():
    design("")
    client, path = api_client(make_user("mina", "s")), "/api/v1/studies/s/tables/answers/"
    assert client.post(path, {"file": upload("a.csv", INDEXES)}).status_code == 400
    client.post(path, {"file": upload("a.csv", INDEXES), "column": "ignore=system", "key_base": 0})
    assert chosen() == [("m", "1"), ("m", "2")]
