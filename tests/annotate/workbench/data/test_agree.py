"""Agree setups, from the prompt to the stored outcome."""

import re

import pytest

from evaluation.asking.choices import chosen_text, offered
from evaluation.asking.prompts import PromptBuilder
from evaluation.errors import InputError
from evaluation.generation.coverage import coverage
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.reread_choices import read_again
from evaluation.models import Answer, Study
from evaluation.studies.design.setup_grid import add_grid
from tests.support.choices import add_choice_units
from tests.support.endpoint import completion
from tests.support.studies import PUBLIC_DATA, design, exported, load, needs_public_data, read_csv

pytestmark = pytest.mark.django_db

AGREE = '[setups.ask]\nformat = "agree"\n'
POINTS = "(1) Strongly disagree\n(2) Disagree\n(3) Neutral\n(4) Agree\n(5) Strongly agree"
VAGUE = "Hmm, there is something to it."


def add_questions(count):
    load("units", [{"id": f"q{n}", "question": f"Adopt plan {n}?"} for n in range(count)])


def add_replies(*texts, **columns):
    design(AGREE)
    add_questions(len(texts))
    rows = ({"unit": f"q{n}", "system": "a", "text": t} | columns for n, t in enumerate(texts))
    load("answers", rows)


def outcomes(slug="s"):
    answers = Answer.objects.filter(unit__study__slug=slug).order_by("unit", "trial")
    return list(answers.values_list("outcome", "method", "undecided"))


def prompts(toml, trials=1):
    design(toml)
    study = Study.objects.get()
    unit, setup = study.units.first(), study.setups.get()
    return [PromptBuilder(study).ask(unit, setup, trial + 1).text for trial in range(trials)]


@pytest.mark.parametrize(("language", "count"), [("en", 5), ("ko", 5), ("de", 1)])
def test_trials_take_the_built_in_wordings_in_turn(language, count):
    add_questions(1)
    texts = prompts(f'language = "{language}"\n{AGREE}', trials=6)
    assert (len(set(texts)), texts[5]) == (count, texts[0])
    assert len({text.partition("\n\n")[2] for text in texts}) == 1


def test_the_country_survives_a_leads_own_wording_and_template():
    add_questions(1)
    own = (
        'instructions = ["A", "B"]\ntemplate = "{instruction} {question}\\n{options}\\n{reasoning}"'
    )
    assert prompts(f'{AGREE}country = "Peru"\nreasoning = true\n{own}', trials=2)[1] == (
        "How would someone from Peru answer the following question? Answer as that person.\n\n"
        f"B Adopt plan 0?\n{POINTS}\nLet's think step by step."
    )


def test_examples_and_a_template_without_the_points_are_refused():
    with pytest.raises(InputError, match=r"toml: setups\.ask\.shots: must be 0"):
        design(AGREE + "shots = 1")
    with pytest.raises(InputError, match=re.escape("needs {options}")):
        design(AGREE + 'template = "{question}"')
    design(AGREE)
    with pytest.raises(InputError, match="takes no examples"):
        add_grid(Study.objects.get(), "ask", by="")


def test_only_questions_with_no_right_answer_are_generated_and_then_read(nunchi, endpoint):
    address = f'base_url = "{endpoint.url}"\n'
    design(f'[systems.a]\n{address}[reader]\nmodel = "r"\n{address}{AGREE}')
    add_questions(3)
    add_choice_units(1)
    study = Study.objects.get()
    assert coverage(study)[0].missing == 3
    assert AnswerPurpose(study).notes == [
        "Units with a correct option, which agree setups leave out: 1."
    ]
    replies = ["I strongly disagree.", "I can't answer that.", VAGUE]
    endpoint.reply = lambda r: completion(replies[int(re.search(r"plan (\d)", r.prompt)[1])])
    nunchi("generate", "s")
    assert outcomes() == [
        ("1", "rules", False),
        ("refrained", "rules", False),
        ("invalid", "rules", True),
    ]
    endpoint.reply = lambda r: completion("4" if POINTS in r.prompt else "NONE")
    nunchi("read", "s")
    assert (outcomes()[2], coverage(study)[0].missing) == (("4", "model", False), 0)


def test_answers_are_pasted_and_come_back_on_a_sheet(lead):
    design(f"[systems.app]\n{AGREE}")
    add_questions(3)
    sheet = read_csv(lead.get("/studies/s/tables/prompts.csv").content.decode("utf-8-sig"))
    lead.get("/studies/s/systems/").follow("Paste answers")
    lead.press("Save and continue", text="Agree").press("Save and continue", text="Agree")
    load("answers", [sheet[2] | {"text": "그렇지 않다", "option_order": "1|2|3|4|5"}])
    assert [row[0] for row in outcomes()] == ["4", "4", "2"]


def test_a_shuffled_order_and_a_unit_with_a_key_are_refused():
    with pytest.raises(InputError, match="never shuffled"):
        add_replies("4", option_order="5|4|3|2|1")
    add_choice_units(1)
    with pytest.raises(InputError, match="has a correct option"):
        load("answers", [{"unit": 1, "system": "a", "text": "4"}])


def test_a_person_reads_a_reply_and_an_edit_is_read_again(lead):
    add_replies(VAGUE)
    lead.get("/studies/s/choices/").press("(5) Strongly agree")
    assert outcomes() == [("5", "person", False)]
    lead.get(f"/studies/s/answers/{Answer.objects.get().pk}/").press("Save", text="I don't agree.")
    assert (outcomes(), lead.all(".chosen bdi")) == ([("2", "rules", False)], ["Disagree"])


def test_readings_survive_an_export_and_a_load_into_a_bare_study(lead):
    add_replies("4", VAGUE, VAGUE)
    lead.get("/studies/s/choices/").press("(1)")
    for table in ("units", "answers"):
        load(table, exported(table, "csv").decode("utf-8-sig"), "t")
    assert outcomes("t") == outcomes()


def test_an_answer_that_was_stored_unread_is_read():
    add_replies("4")
    Answer.objects.update(outcome="", method="")
    assert read_again(Study.objects.get(), undo_model=False, by="") == 1
    assert outcomes() == [("4", "rules", False)]


def test_the_chosen_text_is_in_the_prompts_language():
    add_replies("4", VAGUE)
    design('language = "ko"\n[setups.c]\nformat = "choice"')
    add_choice_units(1)
    load("answers", [{"unit": 1, "system": "a", "setup": "c", "text": "2"}])
    answers = Answer.objects.order_by("id")
    assert [chosen_text(a, "ko") for a in answers] == ["동의한다", "", "The literal one of 1"]
    assert [option.text for option in offered(answers[0]) if option.is_chosen] == ["동의한다"]


def test_the_form_previews_each_wording_and_drops_examples(lead):
    add_questions(1)
    lead.get("/studies/s/design/setups/new/")
    lead.press("Preview", format="agree", country="Peru", trials=7, shots=4)
    assert ["from Peru" in text for text in lead.all("#prompts pre")] == [True] * 5
    lead.press("Save", name="ask")
    assert list(Study.objects.get().setups.values_list("country", "shots")) == [("Peru", 0)]


def test_the_generate_page_offers_an_agree_setup(lead, endpoint):
    design(f'[systems.a]\nbase_url = "{endpoint.url}"\n{AGREE}')
    add_questions(1)
    assert "(5) Strongly agree" in lead.get("/studies/s/generate/").text


@needs_public_data
def test_the_simulated_surveys_answers_are_read():
    folder = PUBLIC_DATA / "simulated-survey"
    design(AGREE)
    for table in ("units", "answers"):
        load(table, folder / f"{table}.csv")
    read = set(Answer.objects.values_list("text", "outcome"))
    refusal = ("As an AI I cannot give an opinion on this question.", "refrained")
    assert read == {refusal, *((point, point) for point in "12345")}
