import gettext
import os
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from tests.support.studies import ROOT

KOREAN = "annotate/locale/ko/LC_MESSAGES"


def messages(root):
    with (root / KOREAN / "django.po").open("rb") as file:
        return [message for message in read_po(file, locale="ko") if message.id]


def test_every_message_in_the_source_is_in_the_catalogue(tmp_path):
    if not shutil.which("xgettext"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("gettext is not installed")
    for folder in ("annotate", "evaluation", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "annotate.settings", "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-m", "django", "makemessages", "--locale", "ko"]
    subprocess.run(command, cwd=tmp_path, env=env, check=True, capture_output=True)
    assert {message.id for message in messages(tmp_path)} == {m.id for m in messages(ROOT)}


def test_no_translating_function_has_a_name_that_makemessages_does_not_know():
    files = [
        file for folder in ("annotate", "evaluation") for file in (ROOT / folder).rglob("*.py")
    ]
    renamed = re.compile(r"(?<!^import )\b\w*gettext\w* as (?!_\b)\w+", re.MULTILINE)
    assert [found for file in files for found in renamed.findall(file.read_text())] == []


def test_every_message_is_translated_and_compiled():
    with (ROOT / KOREAN / "django.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for message in messages(ROOT):
        if message.pluralizable:
            assert compiled.ngettext(*message.id, 2) == message.string[0]
        else:
            key = f"{message.context}\x04{message.id}" if message.context else message.id
            assert compiled.gettext(key) == message.string


def translations():
    for message in messages(ROOT):
        yield message.string[0] if message.pluralizable else message.string


def test_no_particle_depends_on_the_sound_of_what_is_filled_in():
    """Reword instead: put a noun after the name, or the name in brackets after its noun."""
    both_forms = r"\((으|이|가|을|를|은|는|과|와)\)"
    # A share ends in "percent", and a coefficient in α.
    filled_in = r"(%(?!\((share|filled|alpha)\))(\(\w+\))?s|\{\w+\})(</\w+>|[”’])*"
    particle = r"(이|가|을|를|은|는|과|와|으로|로|라는|이라는)\b"
    unresolved = re.compile(f"{both_forms}|{filled_in} ?{particle}")
    assert [text for text in translations() if unresolved.search(text)] == []


def test_each_term_has_one_word():
    others = ["객관식", "주관식", "평정", "번들", "아이디", "라벨", "측도", "라운드", "베이스라인"]
    others += ["허용 폭", "시험 문항", "확인 문항", "모범 답안", "업로드"]
    assert [text for text in translations() if any(word in text for word in others)] == []
