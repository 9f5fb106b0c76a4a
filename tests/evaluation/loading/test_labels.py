"""A file may use the words that the pages show, in either language."""

import pytest
from django.utils import translation

from annotate.unit_labels import LABELS
from annotate.workbench.data.units import ROLES, UnitForm
from evaluation.loading.cells import fixed_word
from evaluation.loading.columns import match_columns
from evaluation.loading.labels import COLUMNS, WORDS, column_label
from evaluation.loading.loaders import LOADERS
from evaluation.models.survey import point_names
from tests.support.studies import export, load, make_study

pytestmark = pytest.mark.parametrize(("shown", "asked"), [("en", "ko"), ("ko", "en")])


@pytest.mark.parametrize("table", LOADERS)
def test_each_columns_label_is_its_header(table, shown, asked):
    columns = LOADERS[table].columns
    assert columns.keys() <= COLUMNS.keys()
    names = [*columns, *(["option_1", "option_2"] if "options" in columns else [])]
    with translation.override(shown):
        labels = {name: column_label(name, columns) for name in names}
    with translation.override(asked):
        assert match_columns(list(labels.values()), columns).headers == labels
        for name, label in labels.items():
            assert match_columns([label], columns).headers == {name: label}


def test_the_unit_forms_labels_are_headers(shown, asked):
    fields = {name: field.label for name, field in UnitForm.base_fields.items()} | LABELS
    with translation.override(shown):
        labels = {"id" if name == "key" else name: str(label) for name, label in fields.items()}
    with translation.override(asked):
        assert match_columns(list(labels.values()), LOADERS["units"].columns).headers == labels


def test_each_shown_word_is_its_value(shown, asked):
    with translation.override(shown):
        said = {translation.gettext(each): word for word in WORDS for each in WORDS[word]}
        said |= {str(label): role for role, label in ROLES.items()}
    with translation.override(asked):
        assert {label: fixed_word(label) for label in said} == said


@pytest.mark.django_db
def test_a_surveys_points_load_in_words(shown, asked):
    make_study()
    with translation.override(shown):
        rows = [f"1,p{n},{label}" for n, label in enumerate(point_names())]
    with translation.override(asked):
        load("opinions", "\n".join(["unit,assessor,value", *rows]))
    assert [row["value"] for row in export("opinions")] == [1, 2, 3, 4, 5]
