"""A Korean reader meets Korean, while files and models' prompts keep what is stored."""

import ast

import pytest
from django.utils import translation

from annotate.accounts.invitations import invite
from annotate.exports.tables import TABLES, read_table
from annotate.workbench.design.plan_changes import is_of_plan
from annotate.workbench.log_words import change_in_words
from evaluation import i18n
from evaluation.loading.loaders import LOADERS
from evaluation.models import Activity, Drafting, Study, Unit
from evaluation.models.guards.rewording import current_wordings
from evaluation.models.usual_texts import USUAL_GUIDELINE, as_read, as_stored
from evaluation.reports.report import build_report
from evaluation.studies.design.study_file import NAMED_SECTIONS, SECTIONS, StudyFile
from evaluation.studies.looks import take_looks
from evaluation.table_titles import table_title
from tests.support.studies import ROOT, design, export, load_ratings, make_study
from tests.support.workbench import Browser


@pytest.fixture
def korean():
    with translation.override("ko"):
        yield


def rate(units):
    load_ratings(
        {"unit": unit, "system": system, "assessor": "kim", "value": value}
        for unit in Unit.objects.values_list("key", flat=True)[:units]
        for system, value in (("a", 5), ("b", 1))
    )


def test_every_table_has_a_korean_title(korean):
    assert [name for name in (*TABLES, *LOADERS) if table_title(name).isascii()] == []


def test_every_key_of_the_study_file_has_words(korean):
    paths = [key for key in StudyFile.model_fields if key not in SECTIONS]
    for section, keys in SECTIONS.items():
        start = f"{section}.가.1" if section in NAMED_SECTIONS else section
        paths += [f"{start}.{key}" for key in keys.model_fields]
    paths += [f.name for f in Unit._meta.fields if f.editable and f.name not in ("id", "study")]
    words = [change_in_words(path, 1, 2)[0] for path in paths if not is_of_plan(path)]
    assert len(words) > 100
    assert [text for text in words if any("a" <= letter <= "z" for letter in text)] == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("systems.gpt-4.1", None, "gpt-4.1"), ("시스템", "", "gpt-4.1")),
        (
            ("systems.gpt-4.1.omit", [], ["max_tokens"]),
            ("시스템 “gpt-4.1” · 보내지 않을 값", "", "토큰 한도"),
        ),
        (
            ("criteria.quality.labels.1.5", None, "so"),
            ("기준 “품질” · 표시할 문구 · 1.5", "", "so"),
        ),
        (("setups.open.format", "open", "choice"), ("설정 “서술형” · 형식", "서술형", "선다형")),
        (("crowd.open", False, True), ("공개 링크 · 링크 열림", "아니요", "예")),
        (("role", "test", "retired"), ("역할", "본 문항", "사용 중단")),
        (("title", "open", "quality"), ("제목", "open", "quality")),
    ],
)
def test_a_change_is_put_in_words(korean, change, words):
    assert change_in_words(*change) == words


def test_the_log_has_words_for_every_action_and_its_table_keeps_the_keys(lead):
    design("assessors_per_unit = 2")
    lead.get("/studies/s/tables/rank_groups.csv")
    for action in set(Activity.Action) - {Activity.Action.DELETE, Activity.Action.EXPORT}:
        Activity.log(Study.objects.get(), action, by="mina")
    lead.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ko"
    lead.get("/studies/s/activity/")
    assert not any(action.isascii() for action in lead.all(".log strong"))
    assert "순위 집단 (CSV)" in lead.text
    assert "3 → 2" in lead.text
    assert "_" not in " ".join(lead.all(".log li"))
    assert "assessors_per_unit" in str(list(read_table(Study.objects.get(), "activity").rows))


def test_defaults_are_read_in_korean_and_stored_in_english(db, korean):
    make_study("[pairwise]")
    rate(2)
    study = Study.objects.get()
    assert (study.criteria.get().caption, study.setups.get().caption) == ("품질", "서술형")
    assert {(row["setup"], row["measure"]) for row in export("scores")} == {("open", "quality")}
    stored = {wording.question for wording in current_wordings(study)}
    assert stored == {"", "Which answer is better?", USUAL_GUIDELINE}
    shown = as_read(Drafting.of(study).wording, USUAL_GUIDELINE)
    assert shown.startswith("키워드에 관한")
    assert as_stored(shown.replace("\n", "\r\n"), USUAL_GUIDELINE) == USUAL_GUIDELINE


def test_the_methods_are_in_the_written_style_and_leave_a_title_as_it_is(db, korean):
    make_study(
        'assessors_per_unit = 1\n[criteria.help]\ntitle = "도움이 됐습니다"\n[stopping]', units=60
    )
    rate(60)
    take_looks(study := Study.objects.get())
    report = build_report(study)
    assert "도움이 됐습니다에서 가장 좋은 시스템은 a이다." in report.methods
    assert "니다" not in report.methods.replace("도움이 됐습니다", "")
    assert "가장 좋은 시스템은 a입니다." in report.sections[0].parts[0].finding


def test_every_sentence_that_the_methods_can_hold_has_a_written_ending(korean):
    reports = ROOT / "evaluation/reports"
    files = [*reports.glob("*/methods*.py"), reports / "stopping/verdict.py"]
    trees = [ast.parse(file.read_text()) for file in files]
    shared = {f"{name}_sentences" for name in ("identical", "retired", "cut_short", "savings")}
    section = ast.parse((reports / "stopping/verdict_section.py").read_text())
    trees += [node for node in section.body if getattr(node, "name", "") in shared]
    constants = [n.value for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Constant)]
    with i18n.written_style():
        texts = [i18n.gettext(text) for text in constants if text and isinstance(text, str)]
    assert [text for text in texts if "니다" in text.replace("아니다", "") or "세요" in text] == []


@pytest.mark.parametrize(
    ("study", "browser", "chosen", "word"),
    [
        ("ko", "en", "", "품질"),
        ("ko", "ko", "en", "Quality"),
        ("en", "ko", "", "품질"),
        ("", "en", "", "Quality"),
    ],
)
def test_the_desk_speaks_the_chosen_language_or_else_a_korean_studys(
    db, study, browser, chosen, word
):
    make_study(f'language = "{study}"')
    desk = Browser()
    desk.client.defaults["HTTP_ACCEPT_LANGUAGE"] = browser
    if chosen:
        desk.client.post("/language/", {"language": chosen})
    desk.get(invite(Study.objects.get(), ["kim"], role="assessor")["kim"])
    assert set(desk.all("legend strong")) == {word}
