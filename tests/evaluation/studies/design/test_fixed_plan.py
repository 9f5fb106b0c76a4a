"""A plan for stopping is fixed at its first look, and its looks go wherever the study goes."""

import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.forms.models import model_to_dict

from annotate.admin import StudyAdminForm
from annotate.exports.reports import _bundle
from evaluation.assessing.team import exclude
from evaluation.errors import InputError
from evaluation.models import Assessor, Look, LookFinding, Stopping, Study
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.bundles.looks import LOOKS
from evaluation.studies.design.configure import change_design
from evaluation.studies.design.current_design import write_study_file
from evaluation.studies.lifecycle import copy_study, delete_study
from evaluation.studies.removing import remove
from evaluation.tables.bundle import read_bundle, write_bundle
from tests.support.desk import Visitor
from tests.support.stopping import FIRST_LOOK, ONE_EACH, findings, near_first_look
from tests.support.studies import design, make_study

pytestmark = pytest.mark.django_db
ADVICE = "fixed at its first look. Go on to rate everything, or start a new round"


@pytest.fixture
def study():
    near_first_look(left=0)
    assert findings() == FIRST_LOOK
    return Study.objects.get()


def test_no_study_file_changes_the_plan(study):
    changes = {
        "seed = 2": "seed",
        "units_to_rate = 30": "units_to_rate",
        "[stopping]\nmargin = 3": "stopping.margin",
        '[stopping]\nbaseline = "a"': "stopping.question",
        '[criteria.other]\n[stopping]\ncriterion = "other"': "stopping.criterion",
        '[pairwise]\n[stopping]\ncriterion = "preference"': "stopping.criterion",
        '[setups.other]\n[stopping]\nsetup = "other"': "stopping.setup",
        '[criteria.quality]\nbetter = "lower"': "criteria.quality.better",
    }
    for toml, key in changes.items():
        with pytest.raises(InputError, match=f"{key}: can’t change.*{ADVICE}"):
            design(toml)
    design(f"{ONE_EACH}[stopping]")
    design(write_study_file(study).decode())
    design('assessors_per_unit = 2\noverlap = 0.5\n[criteria.quality]\nbetter = "higher"')
    assert findings() == FIRST_LOOK


def test_going_on_frees_the_budget_and_an_old_file_does_not_undo_it(study):
    old = write_study_file(study).decode()
    design("units_to_rate = 30\n[stopping]\nrate_everything = true")
    design(old)
    assert (Stopping.objects.get().rate_everything, Study.objects.get().units_to_rate) == (True, 30)


def test_nothing_that_the_plan_names_can_be_removed(study):
    named = {"stopping": "", "system": "c", "criterion": "quality", "setup": "open"}
    for kind, name in named.items():
        with pytest.raises(InputError, match=ADVICE):
            remove(study, kind=kind, name=name, with_judgments=True)
    with pytest.raises(InputError, match=ADVICE):
        change_design(study, {"stopping": None}, by="mina")


def test_before_the_first_look_the_plan_can_change_or_go():
    near_first_look(plan='baseline = "a"\nmargin = 5')
    study = Study.objects.get()
    design("seed = 2\n[stopping]\nmargin = 8")
    with pytest.raises(InputError, match="is the baseline"):
        remove(study, kind="system", name="a", with_judgments=True)
    remove(study, kind="stopping", name="", with_judgments=False)
    design("[stopping]")
    change_design(study, {"stopping": None}, by="mina")
    assert not Stopping.objects.exists()


def test_the_admin_refuses_another_seed(study):
    form = type(
        "Form", (StudyAdminForm,), {"Meta": type("Meta", (), {"model": Study, "fields": ["seed"]})}
    )
    errors = form(model_to_dict(study) | {"seed": 2}, instance=study).errors
    assert ADVICE in errors["seed"][0]


def whole_looks(slug):
    looks = Look.objects.filter(stopping__study__slug=slug)
    figures = ("system_a__name", "system_b__name", "shared_units", "difference", "low", "high")
    return Stopping.objects.get(study__slug=slug).units, [
        (
            *(look.number, look.units, look.level, look.retired, look.assessors.count()),
            list(look.findings.values_list(*figures, "verdict")),
        )
        for look in looks
    ]


def test_a_fixture_carries_the_looks_and_changes_none(study, tmp_path):
    before, path = whole_looks("s"), tmp_path / "dump.json"
    call_command("dumpdata", "evaluation", output=path, verbosity=0)
    dump = path.read_text()
    changes = {"stopping": {"margin": 9}, "lookfinding": {"verdict": "b"}, "study": {"seed": 5}}
    for model, fields in changes.items():
        entry = next(e for e in json.loads(dump) if e["model"] == f"evaluation.{model}")
        path.write_text(json.dumps([entry | {"fields": fields}]))
        with pytest.raises(CommandError, match=f"field .{next(iter(fields))}.*{ADVICE}"):
            call_command("loaddata", path)
    path.write_text(dump)
    call_command("loaddata", path, stdout=io.StringIO())
    design("closed = true")
    delete_study(study, confirmation="s", by="mina")
    assert not LookFinding.objects.exists()
    call_command("loaddata", path, stdout=io.StringIO())
    assert (findings(), whole_looks("s")) == (FIRST_LOOK, before)


def test_a_copy_has_the_plan_and_no_looks(study):
    copy_study(study, "again", title="", units=True, answers=True, by="mina")
    assert findings("again") == []
    assert len(Stopping.objects.get(study__slug="again").units) == 34


def test_a_bundle_keeps_looks_that_an_exclusion_came_after(study):
    exclude(Assessor.objects.get(), reason="Careless")
    data = _bundle(Study.objects.get())[0]
    files = read_bundle(data)
    assert json.loads(files[LOOKS])["looks"][0]["assessors"] == ["assessor-1"]
    assert not [name for name, file in files.items() if re.search(rb"\blee\b", file)]
    load_bundle(open_bundle(data, "b.zip"), slug="again")
    assert (findings("again"), whole_looks("again")) == (FIRST_LOOK, whole_looks("s"))

    files = {
        name: file for name, file in files.items() if name not in ("bundle.json", "SHA256SUMS")
    }
    damages = {(b'"c"', b'"z"'): "names .z.", (b'"open"', b'"won"'): "looks.0.findings.0.verdict"}
    for damage, cause in damages.items():
        damaged = write_bundle(files | {LOOKS: files[LOOKS].replace(*damage)}, nunchi="0.2.0")
        with pytest.raises(InputError, match=f"looks.json.*{cause}"):
            load_bundle(open_bundle(damaged, "b.zip"), slug="damaged")


def test_a_small_or_late_plan_is_warned_of():
    make_study(units=20)
    assert design("[stopping]").warnings == []
    [warning] = design("units_to_rate = 19").warnings
    assert "at least 20 units, and this one has 19" in warning
    change_design(Study.objects.get(), {"stopping": None, "units_to_rate": None}, by="mina")
    Visitor("kim").finish_unit()
    [warning] = design("[stopping]").warnings
    assert "assessors have begun" in warning
    assert design("[stopping]").warnings == []
