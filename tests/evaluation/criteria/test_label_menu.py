import pytest

from evaluation.criteria.label_menu import label_menu, menu_choices
from tests.support.spans import MQM


def keys_of(labels):
    return {choice.label: choice.key for choice in menu_choices(label_menu(tuple(labels)))}


def test_many_labels_take_a_key_for_the_group_and_one_within_it():
    keys = keys_of([*MQM, "Fluency"])
    wanted = {"Accuracy/Addition": "1 1", "Fluency": "2 7", "Style/Awkward": "4", "Other": "6"}
    assert {label: keys[label] for label in wanted} == wanted
    assert keys_of(["A/x", "A/y", "B"]) == {"A/x": "1", "A/y": "2", "B": "3"}


@pytest.mark.parametrize("form", ["label {}", "group/{}", "{}/sub", "/{}"])
@pytest.mark.parametrize("count", [16, 17, 21, 100])
def test_every_label_has_keys_of_its_own(form, count):
    keys = keys_of(labels := [form.format(n) for n in range(count)])
    assert (list(keys), len(set(keys.values()))) == (labels, count)
