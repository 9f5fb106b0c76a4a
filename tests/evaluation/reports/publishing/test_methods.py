"""The methods paragraph tells what is stored, whatever the settings say today."""

import json

import pytest

from annotate.exports.reports import export_report
from evaluation.generation.missing_answers import unanswered
from evaluation.models import Answer, Rating, Study
from evaluation.reports.publishing.methods import methods_paragraph
from evaluation.reports.results import Results
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from tests.support.choices import add_choice_units, add_examples
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db

SCALE = "[criteria.quality]\nmin = 1\nmax = 5\n"
MIXED = "not all asked for in the same way"


def configure(format="choice", **settings):
    lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    toml = f'{SCALE}[systems.a]\n[systems.b]\n[setups.s]\nformat = "{format}"\n{lines}'
    design(toml, reword=True)


def ask(systems="ab", units=None):
    """Store what a run would for the missing answers."""
    study = Study.objects.get()
    for request in list(unanswered(study, study.systems.all(), study.setups.all())):
        if request.system.name in systems and request.unit.key in (units or request.unit.key):
            fields = {"text": "1", "messages": request.messages, **request.reading("1")}
            Answer.objects.create(**request.slot, **fields, parameters=request.parameters)


def rate():
    rows = (
        {name: answer[name] for name in ("unit", "system", "trial")} | {"assessor": "k", "value": 3}
        for answer in export("answers")
    )
    load("ratings", rows)


def paragraph(slug="s"):
    return methods_paragraph(Results(Study.objects.get(slug=slug)))


def start(**settings):
    configure(**settings)
    add_choice_units(4)
    add_examples()


@pytest.mark.parametrize(
    "template",
    [
        "",
        "{instruction}\n{examples}\nQ: {question}\n{options}\n{reasoning}\nA:",
        "{examples}\n{question}\nOptions:\n{options}\nReply:\n{instruction} {reasoning}",
    ],
)
@pytest.mark.parametrize("reasoning", [False, True])
def test_editing_a_setup_changes_no_sentence(template, reasoning):
    wordings = ["Pick one.", "Which is best?"]
    then = {"shots": 2, "trials": 3, "instructions": wordings, "temperature": 0.2}
    start(template=template, reasoning=reasoning, system_prompt="Reply as in\nAnswer: (1)", **then)
    ask()
    before = paragraph()
    for fact in ("Each prompt held 2 examples.", "2 wordings", "temperature = 0.2.", "shuffled"):
        assert fact in before
    assert ("step-by-step" in before, MIXED in before) == (reasoning, False)

    now = {"shots": 3, "trials": 4, "instructions": list("ABCD"), "temperature": 1.0}
    configure(reasoning=not reasoning, shuffle=False, **now)
    Study.objects.get().units.filter(role="example").delete()
    assert paragraph() == before


def test_answers_that_were_asked_in_different_ways_are_counted_apart():
    start(shots=1, temperature=0.2)
    ask(units="1")
    configure(shots=3, reasoning=True, temperature=0.9)
    ask()
    text = paragraph()
    for fact in (
        MIXED,
        "2 of the 8 prompts held 1 example.",
        "6 of the 8 prompts held 3 examples.",
        "6 of the 8 prompts asked for step-by-step reasoning.",
        "a gave 1 of its 4 answers with temperature = 0.2.",
        "b gave 3 of its 4 answers with temperature = 0.9.",
    ):
        assert fact in text
    assert "Each prompt" not in text

    data = export_report(Study.objects.get(), "zip", by="lead").data
    load_bundle(open_bundle(data, "b.zip"), slug="copy")
    assert paragraph("copy") == text


@pytest.mark.parametrize("first", [{"systems": "a"}, {"units": "12"}], ids=str)
@pytest.mark.parametrize("edit", [{"instructions": ["Be quick."]}, {"system_prompt": "Be kind."}])
def test_an_instruction_that_changed_halfway_is_noticed(first, edit):
    start()
    ask(**first)
    assert MIXED not in paragraph()
    configure(**edit)
    ask()
    assert (MIXED in paragraph(), "wordings" in paragraph()) == (True, False)


@pytest.mark.parametrize("template", ["", "{examples}\nQ: {question} A:"])
def test_an_open_prompts_examples_are_told_from_its_units_own_text(template):
    configure("open", shots=2, template=template)
    shown = {"role": "example", "reference": "예.\n그렇다."}
    load("units", [{"id": f"e{n}", "question": f"맞습니까 {n}?", **shown} for n in range(3)])
    load("units", [{"id": 1, "question": "다음을 고치세요.\n정답: 예."}])
    ask()
    rate()
    configure("open", shots=0, template="")
    assert "Each prompt held 2 examples." in paragraph()


def test_a_line_that_only_looks_like_an_example_is_not_counted():
    configure("open", instructions=["End with\nAnswer: <your answer>"])
    load("units", "id,question\n1,Why?")
    ask()
    rate()
    assert ("prompt held" in paragraph(), "can’t be counted" in paragraph()) == (False, True)


def test_editing_the_examples_never_gives_a_wrong_count():
    configure("open", shots=2)
    shown = [{"id": n, "question": f"Why {n}?", "reference": f"As {n}."} for n in (1, 2)]
    load("units", (row | {"role": "example"} for row in shown))
    load("units", "id,question\n3,How?")
    ask()
    rate()
    edited = Study.objects.get().units.filter(key="1")
    edited.update(reference="Because.")
    assert "Each prompt held 2 examples." in paragraph()
    edited.delete()
    assert "In 2 of the 2 prompts the examples can’t be counted" in paragraph()


@pytest.mark.parametrize("question", ["Adopt the plan?", "계획에 찬성합니까?"])
def test_the_country_is_the_one_that_was_asked_about(question):
    configure("agree", country="Peru", trials=3)
    load("units", [{"id": 1, "question": question}])
    ask("a")
    configure("agree", country="Chile", trials=3)
    assert "Systems were asked how someone from Peru would answer." in paragraph()
    assert ("Chile" in paragraph(), "3 wordings" in paragraph()) == (False, True)
    ask()
    assert "3 of the 6 prompts asked how someone from Chile" in paragraph()


@pytest.mark.parametrize("messages", [None, "text", [1, {"content": [2]}], {"role": "user"}])
def test_nothing_is_claimed_of_prompts_that_are_not_on_record(messages):
    start(shots=2, reasoning=True)
    load("answers", "unit,system,text\n1,a,1\n2,a,2")
    if messages:
        Answer.objects.update(messages=messages)
    text = paragraph()
    assert "The prompts are not on record" in text
    assert "no record of the options’ order (2)" in text
    assert [word for word in ("example", "step-by-step", "were shown") if word in text] == []
    ask()
    assert "2 of the 8 prompts are not on record." in paragraph()
    assert "6 of the 8 prompts held 2 examples." in paragraph()


def test_masking_is_left_to_the_lead_since_no_judgment_stores_it():
    make_study(units=1)
    Visitor("kim").finish_all(lambda _text: 3)
    assert "masked" not in paragraph()
    Answer.objects.filter(system__name="a").update(own_names=["a"])
    assert "Some judged answers (1) seem to name their own model" in paragraph()


@pytest.mark.parametrize(("values", "is_near"), [((5, 5, 4), True), ((2, 3, 4), False)])
def test_the_beta_limits_are_named_where_they_were_used(values, is_near):
    make_study(SCALE, units=3, systems="a")
    rows = enumerate(values, start=1)
    load("ratings", ({"unit": n, "system": "a", "assessor": "k", "value": v} for n, v in rows))
    assert ("beta limits were used" in paragraph()) == is_near


def test_agreement_on_votes_is_said_to_be_symmetric():
    make_study(units=2)
    votes = "".join(f"{n},a,b,{who},{'ab'[n - 1]}\n" for n in (1, 2) for who in ("kim", "lee"))
    load("preferences", f"unit,system_a,system_b,assessor,winner\n{votes}")
    assert "each pair was entered twice" in paragraph()


def test_withheld_verdicts_are_mentioned_with_their_reason():
    start(pass_mark=0.5)
    load("answers", "unit,system,text\n1,a,1\n2,a,2\n3,a,2\n4,a,2")
    assert "withheld" not in paragraph()
    Answer.objects.filter(unit__key="2").update(outcome="invalid", undecided=True)
    assert "undecided replies could overturn" in paragraph()

    make_study(SCALE, units=3, slug="late")
    rows = (
        {"unit": n, "system": system, "assessor": "k", "value": n + lead}
        for n in (1, 2, 3)
        for lead, system in enumerate("ab", start=1)
    )
    load("ratings", rows, "late")
    Rating.objects.update(sitting=1)
    Rating.objects.filter(answer__system__name="b").update(sitting=2)
    assert ("different sittings" in paragraph("late"), "sign test" in paragraph("late")) == (
        True,
        False,
    )
