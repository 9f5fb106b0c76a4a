"""What pydantic and the parsers find is said in the reader's language."""

import re

import pytest
from django.utils import translation

from evaluation.errors import InputError
from evaluation.studies.design.study_file import read_study_file
from tests.support.studies import load, make_study


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("overlap = 2", "overlap: 1(.0)? 이하여야 합니다"),
        ("seed = true\ntitle = 1", "title: 문자열이어야 합니다\n  seed: 정수여야 합니다"),
        ('[crowd]\ntask = "x"', "crowd.task: 쓸 수 있는 값은 'survey' 또는 'compare'입니다"),
        ("[criteria.품질]", r"한글 이름은 따옴표로 감싸세요\(1번째 줄 11번째 글자\)"),
        ("title = ", r"읽을 수 없는 값입니다.*\(파일 끝\)"),
    ],
)
def test_a_study_files_fault_is_told_in_korean(toml, message):
    with translation.override("ko"), pytest.raises(InputError) as refusal:
        read_study_file(toml.encode())
    assert re.search(f"{message}$", str(refusal.value))


def test_broken_json_is_told_in_korean(db, tmp_path):
    (file := tmp_path / "units.json").write_text('[{"question": }]')
    with translation.override("ko"), pytest.raises(InputError, match="값이 와야 합니다"):
        load("units", file)


def test_a_form_shows_a_fault_in_a_list_at_its_field_and_names_no_key(lead):
    system = make_study().systems.earliest("id")
    lead.get(f"/studies/s/design/systems/{system.pk}/").press("Save", aliases="x" * 201)
    assert "longer than 200 characters" in lead.page.select_one("#id_aliases").parent.get_text()
    assert "aliases" not in lead.text


def test_a_wrong_word_is_told_the_korean_ones(db):
    with translation.override("ko"), pytest.raises(InputError, match="본 문항, 연습, 숨은 점검"):
        load("units", "question,role\nq,몰라")
