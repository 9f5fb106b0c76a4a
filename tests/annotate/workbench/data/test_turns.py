"""Conversations on the lead's pages, in the admin, and in fixtures, copies and bundles."""

import io
import json
import zipfile

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from annotate.exports.reports import export_report
from evaluation.errors import InputError
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.models import Answer, Item, Study, Unit
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.editing import edit_answer, save_unit
from evaluation.studies.lifecycle import copy_study
from evaluation.studies.removing import remove
from evaluation.studies.repair_answers import MendCounts, mend_answers
from evaluation.studies.retiring import retire, retire_and_correct
from evaluation.studies.review_submission import sendable_units
from tests.support.conversations import add_conversations, said, stored_texts, turn_rows
from tests.support.desk import Visitor
from tests.support.installation import add_conversation
from tests.support.studies import design, export, load, load_ratings

pytestmark = pytest.mark.django_db


def unit(key):
    return Unit.objects.get(key=key)


def answer(key, system="a"):
    return Answer.objects.get(unit__key=key, system__name=system)


def rate(key):
    load_ratings([{"unit": key, "system": "a", "assessor": "lee", "value": 3}])


def test_pasting_says_which_chat_each_turn_goes_in(lead):
    design("[systems.a]")
    load("units", turn_rows("cd", 3))
    lead.get("/studies/s/").follow("Paste for a")

    def shown():
        return (*lead.all("#chat strong"), *lead.all("#prompt"))

    assert shown() == ("Open a new chat.", "c1")
    lead.follow("Skip")
    assert shown() == ("Open a new chat.", "d1")
    lead.press("Save", text="one")
    assert shown() == ("Continue the chat of unit d.", "d2")
    lead.press("Save", text="two").follow("That chat is gone")
    whole = lead.page.select_one("#prompt").text.strip()
    assert whole == "[user]\nd1\n\n[assistant]\none\n\n[user]\nd2\n\n[assistant]\ntwo\n\n[user]\nd3"
    lead.press("Save", text="three")
    assert shown() == ("Open a new chat.", "c1")
    assert [answer(key).messages for key in ("d-2", "d-3")] == [
        said("d1", "one", "d2"),
        said(whole),
    ]

    lead.press("Save", text="first")
    Answer.objects.filter(unit__key="c").update(text="changed")
    lead.press("Save", text="stale")
    assert (lead.all("#unsaved"), "c-2" in stored_texts()) == (["stale"], False)


def test_the_generate_page_shows_the_turn_after_the_first(lead):
    design('[systems.a]\nbase_url = "http://127.0.0.1:9/v1"')
    load("units", turn_rows("cd"))
    lead.get("/studies/s/generate/")
    assert lead.all(".prompt") == ["c1", "c2"]
    assert "This makes 4 calls" in lead.text
    assert "Later turns among them: 2" in lead.text


def test_editing_a_reply_asks_about_the_later_ones(lead):
    add_conversations(turns=3, systems="ab", documents=["found"], returned_model="m")
    lead.get(f"/studies/s/answers/{answer('c-2').pk}/").press("Save", text="new")
    assert "given after the old reply (1" in lead.text
    lead.press("Drop the answers")
    assert (stored_texts(), answer("c-2").documents) == ({"c": "a on c1", "c-2": "new"}, [])
    assert len(stored_texts("b")) == 3
    with pytest.raises(ValidationError, match="next trial only"):
        edit_answer(
            Study.objects.get(), answer("c-2"), {"text": "x"}, Confirmations(next_trial=True)
        )


@pytest.mark.parametrize("is_reply", [True, False])
def test_a_page_on_a_later_turn_is_withdrawn_with_an_earlier_one(is_reply):
    add_conversations()
    study = Study.objects.get()
    retire(study, unit("c"), by="mina")
    Visitor("kim")
    shown = Item.objects.get(task__job__unit__key="c-2")
    if is_reply:
        edit_answer(study, answer("c"), {"text": "new"}, Confirmations(reword=True))
    else:
        save_unit(study, unit("c"), {"question": "new"}, Confirmations(reword=True))
    assert not Item.objects.filter(token=shown.token).exists()


def test_removing_takes_later_replies_along_unless_they_are_judged():
    add_conversations(turns=3, systems="ab")
    study = Study.objects.get()
    rate("c-3")
    with pytest.raises(InputError, match="worked on a later turn"):
        delete_answers(study, [answer("c")], by="mina")
    assert delete_answers(study, [answer("c-2", "b")], by="mina") == 2
    with pytest.raises(InputError, match='has later turns: "c-2", "c-3"'):
        remove(study, kind="unit", name="c", with_judgments=True)
    assert (len(stored_texts()), list(stored_texts("b"))) == (3, ["c"])


def test_mending_leaves_what_a_judged_turn_showed():
    add_conversations("cd")
    rate("c-2")
    Answer.objects.filter(unit__follows="").update(finish_reason="content_filter")
    assert mend_answers(Study.objects.get(), by="mina") == MendCounts(0, removed=2, judged=1)
    assert sorted(stored_texts()) == ["c", "c-2"]


def test_a_new_role_or_id_carries_to_the_other_turns():
    add_conversations(turns=3)
    study = Study.objects.get()
    assert not sendable_units(study).exists()
    retire(study, unit("c"), by="mina")
    save_unit(study, unit("c-2"), {"role": "check", "key": "two"}, Confirmations())
    turns = [(u.key, u.follows, u.working_role) for u in Unit.objects.order_by("id")]
    assert turns == [("c", "", "check"), ("two", "c", "check"), ("c-3", "two", "check")]
    rate("c")
    with pytest.raises(ValidationError, match="another turn of the conversation has been judged"):
        save_unit(study, unit("c-3"), {"role": "test"}, Confirmations())


def test_a_corrected_copy_takes_no_answers_under_another_history():
    add_conversations(turns=3)
    history = [{"role": "user", "content": "Also:"}]
    new = retire_and_correct(Study.objects.get(), unit("c-2"), {"history": history}, by="mina")
    assert (new.follows, new.answers.count(), unit("c-3").follows) == ("c", 0, "c-2")


def test_the_admin_breaks_no_conversation(admin_client):
    add_conversations()
    path = f"/admin/evaluation/unit/{unit('c').pk}"
    form = {"key": "c", "question": "c1", "role": "test"}
    for change, cause in [({"follows": "c-2"}, "circle"), ({"role": "check"}, "have one role")]:
        assert cause in admin_client.post(f"{path}/change/", form | change).content.decode()
    for row in (path, f"/admin/evaluation/answer/{answer('c').pk}"):
        assert admin_client.post(f"{row}/delete/", {"post": "yes"}).status_code == 403


@pytest.fixture
def loaddata(tmp_path):
    def run(model, fields, *flags, pk=None):
        path = tmp_path / "rows.json"
        path.write_text(json.dumps([{"model": f"evaluation.{model}", "pk": pk, "fields": fields}]))
        call_command("loaddata", path, *flags, verbosity=0)

    return run


def test_fixtures_break_no_conversation(loaddata):
    add_conversations(documents=["found"])
    first, new = answer("c"), {"study": ["s"], "key": "n", "question": "q"}
    slot = {"unit": ["s", "c-2"], "system": first.system_id, "setup": first.setup_id, "trial": 2}
    for model, fields, cause in [
        ("unit", new | {"follows": "x"}, 'unit "n", field "follows": the study has no unit'),
        ("unit", new | {"follows": "c", "role": "check"}, "have one role"),
        ("answer", slot, "has no answer in the same setup and trial"),
        ("answer", slot | {"steps": said("hi")}, 'entry 1, field "steps": the role'),
        ("answer", slot | {"documents": ["text"]}, 'entry 1, field "documents"'),
    ]:
        with pytest.raises(CommandError, match=cause):
            loaddata(model, fields)
    with pytest.raises(CommandError, match="after the old reply"):
        loaddata("answer", {"text": "new"}, pk=first.pk)
    loaddata("answer", {"text": "new"}, "--drop-answers", pk=first.pk)
    assert (stored_texts(), answer("c").documents, Unit.objects.count()) == ({"c": "new"}, [], 2)


def through_a_bundle():
    data = export_report(Study.objects.get(), "zip", by="mina").data
    load_bundle(open_bundle(data, "s.zip"), slug="again")
    return zipfile.ZipFile(io.BytesIO(data)).namelist()


def test_a_copy_a_bundle_and_a_dump_keep_it_all(tmp_path):
    add_conversation("s")
    # A dump has no microseconds.
    Answer.objects.update(created_at="2025-01-02T03:04:05Z")
    before = [export(table) for table in ("units", "answers")]
    assert "raw/columns.json" in through_a_bundle()
    copy_study(Study.objects.get(slug="s"), "copy", title="", units=True, answers=True, by="mina")
    call_command("dumpdata", "evaluation", output=tmp_path / "all.json", verbosity=0)
    Study.objects.all().delete()
    call_command("loaddata", tmp_path / "all.json", verbosity=0)
    for slug in ("s", "again", "copy"):
        assert [export(table, slug) for table in ("units", "answers")] == before


def test_tags_with_the_names_of_later_columns_stay_tags_in_a_bundle():
    load("answers", "unit,question,system,text\n1,q,a,x\n2,r,a,y")
    tags = {"history": "[1] Born", "follows": "1", "이전문항": "2"}
    Unit.objects.update(tags=tags)
    assert "raw/columns.json" not in through_a_bundle()
    again = Unit.objects.filter(study__slug="again").values_list("history", "follows", "tags")
    assert list(again) == [([], "", tags)] * 2
