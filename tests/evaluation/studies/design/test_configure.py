import pytest

from evaluation.errors import InputError
from evaluation.models import Study, System
from tests.support.desk import Visitor
from tests.support.studies import design, make_study

pytestmark = pytest.mark.django_db


def names(rows):
    return [row.name for row in rows.all()]


def test_a_bare_study():
    design("")
    study = Study.objects.get()
    assert study.assessors_per_unit == 3
    assert list(study.criteria.values_list("name", "min", "max")) == [("quality", 1, 5)]
    assert list(study.setups.values_list("name", "format", "trials")) == [("open", "open", 1)]


def test_what_a_file_leaves_out_stays():
    design('title = "T"\n[setups.s]\ntrials = 3\ntemperature = 1\n[pairwise]')
    design("overlap = 0.5\n[setups.s]\nmax_tokens = 9")
    study = Study.objects.get()
    assert (study.title, study.overlap, study.pairwise.assessors_per_pair) == ("T", 0.5, 3)
    assert study.setups.values_list("trials", "temperature", "max_tokens").get() == (3, 1, 9)


def test_defaults_go_only_if_unused():
    study = make_study()
    design("[criteria.tact]\n[criteria.quality]\n[setups.terse]")
    assert (names(study.criteria), names(study.setups)) == (["tact", "quality"], ["open", "terse"])
    design("[criteria.wit]")
    assert names(study.criteria) == ["tact", "quality", "wit"]


def test_a_key_does_not_follow_a_system_to_a_new_address():
    design('[systems.a]\nbase_url = "https://one.example/v1"\nkey_env = "KEY"')
    design('[systems.a]\nmodel = "m"')
    assert System.objects.get().endpoint.key_env == "KEY"
    design('[systems.a]\nbase_url = "https://two.example/v1"')
    assert System.objects.get().endpoint.key_env == ""


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("titel = 'x'", "titel: is not a known key. Did you mean title?"),
        ("[setups.a]\ntrails = 2", "setups.a.trails: is not a known key. Did you mean trials?"),
        ("[pairwise]\noverlap = 1", "pairwise.overlap: belongs at the top"),
        ("[systems.gpt-3.5]", r'needs quotes: \[systems."gpt-3.5"\]'),
        ("overlap = 2", "overlap: should be less than or equal to 1"),
        ("assessors_per_unit = true", "assessors_per_unit: should be a valid integer"),
        ("criteria = 1", "criteria: should be a table"),
        ("title = ", "not valid TOML"),
        ('title = "\\u0000"', "title: holds a NUL"),
        ("[criteria.c]\nmin = 5", "criteria.c.max: must be above min"),
        ("[criteria.c]\nlabels = { 7 = 'x' }", '"7" is not on the scale 1 to 5'),
        ("[systems.a]\nbase_url = 'localhost:80'", "systems.a.base_url: must be an address"),
        ("[systems.a]\nkey_env = 'KEY'", "systems.a.base_url: is needed"),
        ("[systems.a]\nparameters = { n = 2 }", "can't set n"),
        ("[pairwise]\nsystems = ['x', 'y']", 'pairwise.systems: the study has no system "x"'),
    ],
)
def test_a_bad_file_names_the_key_and_changes_nothing(toml, message):
    with pytest.raises(InputError, match=message):
        design(toml)
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    "line",
    [
        "key_env = 'sk-hunter2'",
        "api_key = 'sk-hunter2'",
        "base_url = 'https://a.example?k=hunter2'",
    ],
)
def test_a_pasted_key_is_refused_and_not_repeated(line):
    with pytest.raises(InputError) as error:
        design(f"[systems.a]\n{line}")
    assert "hunter2" not in str(error.value)


def test_a_scale_that_was_rated_at_the_desk_cannot_change():
    make_study()
    Visitor("kim").finish_all()
    with pytest.raises(InputError, match=r"criteria\.quality\.max: can't change"):
        design("[criteria.quality]\nmax = 7")
