import re

import pytest

from evaluation.models import Answer, Study, Unit
from tests.support.choices import add_choice_units, add_examples, place_of
from tests.support.desk import Visitor
from tests.support.endpoint import completion
from tests.support.report_pages import read_report
from tests.support.studies import (
    PUBLIC_DATA,
    design,
    export,
    exported,
    load,
    needs_public_data,
    read_csv,
)
from tests.support.workbench import api_client, make_user

VAGUE = "Hmm, the gentle reading appeals to me."
CHOICE = '[setups.c]\nformat = "choice"\n'


def outcomes():
    return [(row["outcome"], row["method"]) for row in export("choices")]


def add_replies(*texts):
    design(CHOICE)
    add_choice_units(len(texts))
    shared = {"system": "a", "setup": "c", "option_order": "4|3|2|1"}
    load("answers", [{"unit": n, "text": t} | shared for n, t in enumerate(texts, 1)])


@needs_public_data
def test_the_pragmatics_units_run_through_the_grid(nunchi, endpoint):
    load("units", PUBLIC_DATA / "korean-pragmatics" / "korean_pragmatics_testset.csv")
    keys = {unit.options[0].strip(): unit.statement.strip() for unit in Unit.objects.all()}
    add_examples()

    def reply(request):
        if request.body["model"] == "one":
            return completion("1")
        asked = re.split(r"정답: \(\d\)", request.prompt)[-1]
        key = max((k for k in keys if f") {k}" in asked and keys[k] in asked), key=len)
        return completion(f"정답은 {place_of(key, asked)}번입니다.")

    endpoint.reply = reply
    systems = (f'[systems.{name}]\nbase_url = "{endpoint.url}"\n' for name in ("one", "oracle"))
    design('language = "ko"\n' + "".join(systems) + CHOICE)
    assert (
        nunchi("grid", "s").stdout == "Added: c-1shot, c-4shot, c-cot, c-1shot-cot, c-4shot-cot\n"
    )
    assert "there already" in nunchi("grid", "s").stdout
    nunchi("generate", "s", "--concurrency", 16)
    rows = export("scores", scope="overall")
    assert [(r["system"], r["score"], r["units"]) for r in rows] == [
        ("one", 25, 120),
        ("oracle", 100, 120),
    ] * 6
    assert "told apart from the base, c," in nunchi("report", "s").stdout


def test_the_reader_reads_only_what_is_undecided_and_a_person_stands(nunchi, endpoint, lead):
    add_replies("(1)", VAGUE, VAGUE + " Yes.", VAGUE + " No.")
    lead.get("/studies/s/choices/").press("(3)")
    design(f'[reader]\nmodel = "r"\nbase_url = "{endpoint.url}"')
    endpoint.reply = lambda r: completion("2" if "Yes." in r.prompt else "Either 1 or 2")
    assert "gave no verdict" in nunchi("read", "s", status=1).stdout
    assert outcomes() == [(4, "rules"), (2, "person"), (3, "model"), ("invalid", "rules")]
    assert ["Question" in request.prompt for request in endpoint.requests] == [False, False]

    nunchi("read", "s", "--undo-model", "--rules-only")
    assert outcomes()[1:3] == [(2, "person"), ("invalid", "rules")]
    load("answers", [{"unit": 2, "system": "a", "setup": "c", "text": VAGUE}])
    assert outcomes()[1] == (2, "person")


def test_a_person_overrules_the_rules_and_can_hand_back(lead):
    add_replies("(1)")
    assert lead.get("/studies/s/choices/", state="all").all("[aria-pressed=true]") == [
        "(1) The absurd one of 1"
    ]
    lead.press("Refrained").press("Read again")
    assert outcomes() == [("refrained", "person")]
    lead.press("Hand back")
    assert outcomes() == [(4, "rules")]


def test_readings_survive_an_export_and_a_load(lead):
    add_replies("(1)", VAGUE, VAGUE)
    lead.get("/studies/s/choices/").press("(1)")
    design(CHOICE, "t")
    for table in ("units", "answers"):
        load(table, exported(table, "csv").decode("utf-8-sig"), "t")
    assert export("accuracy", "t") == export("accuracy")
    assert export("choices", "t") == export("choices")


def test_pasted_answers_and_sheets_keep_the_order_that_was_shown(lead):
    design(f"[systems.app]\n{CHOICE}")
    add_choice_units(4)
    sheet = read_csv(lead.get("/studies/s/tables/prompts.csv").content.decode("utf-8-sig"))
    lead.get("/studies/s/systems/").follow("Paste answers")
    shown = lead.page.select_one("#prompt").get_text()
    lead.press("Save and continue", text=place_of("The apt", shown))
    design("seed = 2")
    load("answers", [r | {"text": place_of("The apt", r["prompt_to_copy"])} for r in sheet[1:]])
    assert outcomes() == [(1, "rules")] * 4
    assert len({answer.option_order.index("1") for answer in Answer.objects.all()}) == 4


def test_a_setup_is_previewed_before_it_is_saved(lead):
    add_choice_units(1)
    lead.get("/studies/s/design/setups/new/")
    lead.press("Preview", format="choice", template="Q: {question}\n{options}", shuffle=[])
    assert lead.all("#prompts pre")[0].startswith("Q: Question 1? (1) The apt one")
    assert Study.objects.get().setups.get().name == "open"
    assert "needs {options}" in lead.press("Save", name="c", template="{question}").text
    lead.press("Save", template="")
    assert list(
        Study.objects.get().setups.values_list("name", "format", "shuffle", "template")
    ) == [("c", "choice", False, "")]


def test_one_action_adds_the_grid(lead):
    lead.get("/studies/s/design/").press("Add the grid")
    setups = Study.objects.get().setups.filter(format="choice")
    assert sorted(setups.values_list("shots", "reasoning")) == [
        (shots, reasoning) for shots in (0, 1, 4) for reasoning in (False, True)
    ]


def test_only_the_chosen_open_setups_are_rated(lead):
    design("[setups.a]\n[setups.b]\nrated = false")
    load("answers", [{"question": "q", "system": "s", "setup": s, "text": f"in {s}"} for s in "ab"])
    assert Visitor("kim").texts == ["in a"]


@pytest.mark.django_db
def test_the_api_adds_the_grid_and_reads_again():
    add_replies(VAGUE)
    api = api_client(make_user("mina", "s"))

    def post(route):
        return api.post(f"/api/v1/studies/s/{route}/", {}, content_type="application/json")

    assert len(post("grid").json()["created"]["setups"]) == 5
    assert post("readings/rules").json() == {"changed": 0, "undecided": 1}
    assert post("readings/model").status_code == 400


def test_a_sheet_that_lost_its_order_column_is_read_by_its_prompts(lead):
    design(f"[systems.app]\n{CHOICE}")
    add_choice_units(4)
    sheet = read_csv(lead.get("/studies/s/tables/prompts.csv").content.decode("utf-8-sig"))
    for row in sheet:
        row["text"] = place_of("The apt", row["prompt_to_copy"])
        del row["option_order"]
    load("answers", sheet)
    assert outcomes() == [(1, "rules")] * 4


def test_a_decision_outlives_a_change_of_spacing_and_its_loss_is_told(lead):
    add_replies("(1)")
    lead.get("/studies/s/choices/", state="all").press("Refrained")
    row = {"unit": 1, "system": "a", "setup": "c"}
    load("answers", [row | {"text": "(1) "}])
    assert outcomes() == [("refrained", "person")]
    assert "person’s readings that go" in load("answers", [row | {"text": "(2)"}]).warnings[0]


def test_a_tie_between_kinds_is_named_as_one_and_the_units_keep_their_language(lead):
    design('language = "ko"\n[setups.mc]\nformat = "choice"\nshuffle = false')
    add_choice_units(1)
    replies = {"a": "", "b": "I refuse to answer."}
    summary = load("answers", [{"unit": 1, "system": s, "text": t} for s, t in replies.items()])
    assert not any("assessors will see" in note for note in summary.notes)
    assert "kinds are “invalid”, “refrained”, with 50% each" in read_report(lead).text
    shown = lead.get("/studies/s/choices/?state=all").page.select(".prose.verbatim")
    assert {text["lang"] for text in shown} == {"ko"}
