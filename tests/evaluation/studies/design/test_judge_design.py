"""A judge's settings and versions, and what a study keeps for it."""

import pytest

from evaluation.errors import InputError
from evaluation.models import Judge, JudgeCall, JudgeRating, Study
from evaluation.studies.design.configure import change_design
from evaluation.studies.design.current_design import design_of, write_study_file
from evaluation.studies.lifecycle import delete_study
from evaluation.studies.removing import remove
from tests.support.judge_rows import claim, give_values, give_verdicts, judge
from tests.support.studies import design, load_ratings, make_study

pytestmark = pytest.mark.django_db

URL = 'base_url = "http://judge.example/v1"\n'
ASKED = f'[judges.j]\n{URL}instructions = "Be strict."\n'


def versions():
    return [(str(v), v.instructions, v.ratings.count()) for v in judge().versions.all()]


@pytest.mark.parametrize(
    "change", ['instructions = "Be kind."', 'model = "other"', "parameters = { top_p = 0.5 }"]
)
def test_other_settings_make_a_version_once_there_are_values(change):
    study = make_study(ASKED)
    give_values()
    [said] = design(f"[judges.j]\n{change}").warnings
    assert [(name, count) for name, _, count in versions()] == [("j@1", 4), ("j", 0)]
    assert all(words in said for words in ("version 2", "j@1", "set aside"))
    assert ["judges.j.version", 1, 2] in study.activities.latest("id").details["changes"]


def test_a_version_without_values_is_rewritten_and_loses_its_failures():
    make_study(ASKED)
    JudgeCall.objects.filter(pk=claim().pk).update(run="", error="No verdict")
    assert design('[judges.j]\ninstructions = "Be kind."').warnings == []
    assert (versions(), JudgeCall.objects.count()) == ([("j", "Be kind.", 0)], 0)


def test_white_space_changes_nothing_and_old_words_bring_their_version_back():
    make_study(ASKED)
    give_values()
    assert design('[judges.j]\ninstructions = " Be\\n strict. "\nmargin = 0.1').warnings == []
    design('[judges.j]\ninstructions = "Be kind."')
    give_values()
    assert "back at version 1" in design(ASKED).warnings[0]
    assert versions() == [("j", "Be strict.", 4), ("j@2", "Be kind.", 4)]


def test_writing_down_a_loaded_judge_makes_no_version_but_rewriting_does():
    make_study("[judges.j]")
    give_values()
    design('[judges.j]\ninstructions = "Be strict."')
    design('[judges.j]\nmodel = "gpt"')
    assert versions() == [("j", "Be strict.", 4)]
    design('[judges.j]\nmodel = "another"')
    assert versions() == [("j@1", "Be strict.", 4), ("j", "Be strict.", 0)]


def test_an_endpoint_never_adds_to_loaded_values():
    make_study('[judges.j]\ninstructions = "Be strict."')
    give_values()
    design(ASKED)
    design("[judges.j]\nmargin = 0.1")
    assert versions() == [("j@1", "Be strict.", 4), ("j", "Be strict.", 0)]
    give_values()
    design('[judges.j]\ninstructions = "Be kind."')
    design(ASKED)
    assert judge().version.number == 2


def test_nothing_that_a_run_reads_changes_under_it():
    study = make_study(ASKED)
    call = claim()
    for change in ('[judges.j]\nmodel = "x"', "[criteria.quality]\nmax = 7"):
        with pytest.raises(InputError, match="is at work"):
            design(change)
    for kind, name in (("judge", "j"), ("system", "a")):
        with pytest.raises(InputError, match="is at work"):
            remove(study, kind=kind, name=name, with_judgments=True)
    design("[judges.j]\nmargin = 0.1")
    call.delete()
    run = study.runs.create(purpose="judging", systems=["j"], concurrency=1, total=4)
    with pytest.raises(InputError, match="is at work"):
        design('[judges.j]\nmodel = "x"')
    run.delete()
    design('[judges.j]\nmodel = "x"')


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[judges.j]\nmin = 0", "judges.j.max: is needed"),
        ('[judges.j]\nbetter = "lower"', "judges.j.min: is needed"),
        ("[judges.j]\nmin = 1\nmax = 1", "judges.j.max: must be above"),
        ("[judges.j]\nmin = 0\nmax = 1", "judges.j.max: the stored value 4 "),
        ("[judges.j]\nmin = 5\nmax = 9", "judges.j.min: the stored value 4 "),
        (f"[judges.k]\n{URL}min = 0\nmax = 1", "judges.k.min: is only for values that come"),
        ('[judges."k@2"]', "can’t end in @"),
        ('[judges.j]\ncriteria = ["wit"]', "judges.j.criteria: .wit. is not one of"),
        (f'[criteria.e]\ntype = "spans"\n[judges.k]\n{URL}criteria = ["e"]', "mark errors"),
    ],
)
def test_what_makes_no_sense_is_refused(toml, cause):
    make_study("[judges.j]")
    give_values()
    with pytest.raises(InputError, match=cause):
        design(toml)


def test_a_metric_keeps_the_scale_of_its_values():
    study = make_study("[judges.j]\nmin = 0\nmax = 100")
    give_values(value=70)
    none = {"min": None, "max": None}
    with pytest.raises(InputError, match="the stored value 70"):
        change_design(study, {"judges": {"j": none}}, by="mina")
    asked = none | {"base_url": "http://judge.example/v1"}
    with pytest.raises(InputError, match="base_url: its stored values are on a scale of its own"):
        change_design(study, {"judges": {"j": asked}}, by="mina", as_admin=True)


def test_a_criterion_that_a_judge_is_asked_doesnt_become_spans():
    design(f'[criteria.e]\n{ASKED}criteria = ["e"]')
    with pytest.raises(InputError, match=r"judges\.j\.criteria"):
        design('[criteria.e]\ntype = "spans"')


def test_the_study_file_round_trips():
    assert b"judge" not in write_study_file(make_study())
    design(
        f'{ASKED}criteria = ["quality", "preference"]\nmargin = 0\nomit = ["temperature"]\n'
        '[judges.ter]\nmin = 0\nmax = 0.5\nbetter = "lower"'
    )
    design(write_study_file(Study.objects.get()).decode(), "t")
    first, second = (design_of(study)["judges"] for study in Study.objects.order_by("id"))
    assert first == second
    assert (second["j"]["margin"], second["ter"]["min"], second["ter"]["max"]) == (0, 0, 0.5)


def test_the_seed_stays_once_disagreements_can_be_shown():
    make_study("[judges.j]")
    give_values()
    design("seed = 2")
    load_ratings("unit,system,assessor,value\n1,a,kim,2")
    with pytest.raises(InputError, match="seed: can’t change"):
        design("seed = 3")
    design("seed = 2")


def test_the_seed_stays_under_a_changed_judge():
    make_study(ASKED)
    give_values()
    design('[judges.j]\nmodel = "other"')
    with pytest.raises(InputError, match="seed: can’t change"):
        design("seed = 3")


def test_removing_a_part_counts_the_values_and_keeps_what_a_judge_is_asked():
    criteria = "[criteria.wit]\n[criteria.tact]\n[criteria.tone]\n"
    study = make_study(f'{criteria}{ASKED}criteria = ["wit", "tact"]')
    give_values(criterion="wit")
    give_values(criterion="tact")
    give_verdicts()

    def removed(kind, name):
        return remove(study, kind=kind, name=name, with_judgments=False)

    assert removed("criterion", "wit").endswith("Judges’ values: 4.")
    assert judge().criteria == ["tact"]
    with pytest.raises(InputError, match="is asked only about"):
        removed("criterion", "tact")
    assert removed("unit", "1").endswith("Judges’ values: 3.")
    assert removed("system", "b").endswith("Judges’ values: 2.")
    with pytest.raises(InputError, match=r"has values \(1\)"):
        removed("judge", "j")
    remove(study, kind="judge", name="j", with_judgments=True)
    assert (Judge.objects.count(), JudgeCall.objects.count()) == (0, 0)


def test_a_twins_value_from_the_same_call_is_counted():
    study = make_study(ASKED, units=1)
    give_values()
    JudgeRating.objects.update(call=JudgeCall.objects.get(answer__system__name="a"))
    said = remove(study, kind="system", name="a", with_judgments=False)
    assert (said.endswith("Judges’ values: 2."), JudgeRating.objects.count()) == (True, 0)


def test_a_study_with_only_a_judge_is_deleted_whole():
    study = make_study(f'{ASKED}criteria = ["quality"]')
    give_values()
    give_verdicts()
    delete_study(study, confirmation="s", by="mina")
    assert (Judge.objects.count(), JudgeRating.objects.count()) == (0, 0)
