"""How each type of criterion reads, writes and expects its values."""

import pytest
from django.core.exceptions import ValidationError

from evaluation.criteria import type_of
from evaluation.criteria.expected_ratings import expectation_of
from evaluation.criteria.spans import moved
from evaluation.models import Criterion

ERRORS = ["literal", "off topic", "rude, or cold"]


def criterion(**settings):
    made = Criterion(name="c", **settings)
    type_of(made).clean_settings()
    return made


def typed(**settings):
    return type_of(criterion(**settings))


def span(start, end, label="", severity="minor"):
    return {"start": start, "end": end, "label": label, "severity": severity}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3.5", 3.5),
        ("3,5", 3.5),
        (" ３．５ ", 3.5),
        ("4.0", 4),
        ("3.5000000001", 3.5),
        ("3.5e+00", 3.5),
    ]
    + [(text, None) for text in ("3.25", "5.5", "3,500", "nan", "inf", "3.5.1", ".")],
)
def test_a_scale_in_halves_reads_what_people_type(text, value):
    assert typed(step=0.5).read(text) == value


def test_tenths_are_exact():
    scale = typed(min=0, max=1, step=0.1)
    assert [str(scale.write(point)) for point in scale.values[::3]] == ["0", "0.3", "0.6", "0.9"]
    assert scale.read(str(0.1 + 0.2)) == 0.3
    assert scale.score(0.3) == pytest.approx(30)


def test_a_digit_is_never_the_key_of_another_number():
    keys = {choice.point: choice.key for choice in typed(max=3, step=0.5).choices()}
    assert keys == {"1": "1", "1.5": "a", "2": "2", "2.5": "b", "3": "3"}


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"step": 0.3}, "step"),
        ({"min": 0, "max": 100, "step": 0.5}, "max"),
        ({"step": 0.5, "labels": {"1.2": "x"}}, "labels"),
        ({"type": "yes_no", "labels": {"maybe": "x"}}, "labels"),
        ({"type": "yes_no", "labels": {"yes": "No"}}, "labels"),
        ({"type": "yes_no", "labels": {"yes": "Safe", "no": "safe"}}, "labels"),
        ({"type": "labels", "choices": ["only"]}, "choices"),
        ({"type": "labels", "choices": ["a|b", "c"]}, "choices"),
        ({"type": "labels", "choices": ["Off topic", "off_topic"]}, "choices"),
        ({"type": "labels", "choices": ["cannot_judge", "c"]}, "choices"),
        (
            {"type": "spans", "exceptions": [{"label": "x", "severity": "y", "penalty": 1}]},
            "exceptions",
        ),
        ({"type": "spans", "exceptions": [{"label": x, "penalty": 1} for x in "aA"]}, "exceptions"),
    ],
)
def test_settings_that_contradict_themselves_are_refused(settings, key):
    with pytest.raises(ValidationError) as refusal:
        criterion(**settings)
    assert list(refusal.value.message_dict) == [key]


def test_yes_and_no_in_usual_words_and_the_criterions_own():
    safe = typed(type="yes_no", labels={"Yes": "Safe", "no": "Not safe"})
    assert {safe.read(t) for t in ("YES", "y", "True", "1", "1.0", "예", "O", "safe")} == {1}
    assert {safe.read(t) for t in ("No", "FALSE", "0", "아니요", "X", "not_safe")} == {0}
    assert {safe.read(t) for t in ("2", "0.5", "maybe", "")} == {None}
    assert (safe.write(1.0), safe.say(0.0), safe.parse_entry("Safe")) == ("yes", "Not safe", None)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Off_Topic | literal", ["literal", "off topic"]),
        ("literal; off topic;", ["literal", "off topic"]),
        ("['literal', 'off topic']", ["literal", "off topic"]),
        ('["literal", "rude, or cold"]', ["literal", "rude, or cold"]),
        ("rude, or cold", ["rude, or cold"]),
        ("literal|rude, or cold", ["literal", "rude, or cold"]),
        *((text, []) for text in ("(none)", "None", "[]", "없음")),
        *((text, None) for text in ("literal|wrong", "|", "1")),
    ],
)
def test_several_labels_are_read_as_people_write_them(text, labels):
    assert typed(type="labels", choices=ERRORS, multiple=True).read(text) == labels


def test_a_single_label_is_one():
    single = typed(type="labels", choices=ERRORS)
    assert [single.read(t) for t in ("LITERAL", "literal|off topic", "none")] == [
        ["literal"],
        None,
        None,
    ]


def test_a_label_called_none_differs_from_no_label():
    labels = typed(type="labels", choices=["other", "none"], multiple=True)
    for value in ([], ["none"], ["none", "other"]):
        assert labels.read(labels.write(value)) == labels.parse_entry(labels.entry(value)) == value


def test_an_exception_replaces_a_severitys_penalty():
    rules = [
        {"label": "punctuation", "severity": "Minor", "penalty": 0.1},
        {"label": "Garbled", "penalty": 25},
    ]
    mqm = typed(type="spans", exceptions=rules)
    errors = [span(0, 1, "Punctuation")] * 3 + [span(0, 1, "Punctuation", "major"), span(0, 1)]
    assert (mqm.total(errors), mqm.total([span(0, 9, "Garbled")]), mqm.total([])) == (6.3, 25, 0)
    assert mqm.is_lower_better


@pytest.mark.parametrize(
    "text",
    [
        *('[[2,2,"","minor"]]', '[[-1,2,"","minor"]]', '[[0,null,"","minor"]]', "{}", "[1]"),
        *('[[0,1.5,"","minor"]]', '[[false,true,"","minor"]]', '[[0,1,"x","minor"]]'),
        *('[[0,1,"",[]]]', '[[0,1,"","fatal"]]', '["abcd"]', "[" * 10_000),
    ],
    ids=lambda text: text[:30],
)
def test_a_page_sends_only_whole_spans(text):
    assert typed(type="spans").parse_entry(text) is None


def test_spans_follow_their_words_into_an_identical_answer():
    errors = [span(0, 1), span(2, 5), span(6, 10), span(None, None)]
    assert moved(errors, text="\n Ein Hut\n", to="Ein Hut") == [
        *(span(0, 3), span(4, 7)),
        *(span(None, None), span(None, None)),
    ]


@pytest.mark.parametrize(
    ("settings", "expected", "part", "met", "missed"),
    [
        ({"step": 0.5}, "4.5|5", "", 4.5, 4.0),
        ({"type": "yes_no"}, "c=no", "", 0.0, 1.0),
        (
            {"type": "labels", "choices": ERRORS},
            "literal|off topic",
            "",
            ["off topic"],
            ["rude, or cold"],
        ),
        (
            {"type": "labels", "choices": ERRORS, "multiple": True},
            "off topic|literal",
            "",
            ERRORS[:2],
            ["literal"],
        ),
        ({"type": "labels", "choices": ERRORS, "multiple": True}, "none", "", [], ["literal"]),
        ({"type": "rubric"}, "c=1|3", "3", 1.0, 0.0),
        ({"type": "rubric"}, "c=1|3", "2", 0.0, 1.0),
        ({"type": "spans"}, "none", "", [], [span(0, 1)]),
        ({"type": "spans"}, "major", "", [span(None, None, severity="major")], [span(0, 1)]),
        ({"type": "spans"}, "10-15 minor", "", [span(14, 20)], [span(15, 20), span(None, None)]),
    ],
)
def test_what_a_lead_expects(settings, expected, part, met, missed):
    wanted = expectation_of(expected, criterion(**settings), part)
    assert (wanted.is_met(met), wanted.is_met(missed)) == (True, False)


@pytest.mark.parametrize("name", ["yes_no", "rubric", "spans"])
def test_a_point_of_a_scale_expects_nothing_of_a_type_that_is_added_later(name):
    assert expectation_of("1", criterion(type=name), "1") is None
