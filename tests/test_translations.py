import gettext
import os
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


def test_every_message_is_translated_and_compiled():
    with (ROOT / KOREAN / "django.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for message in messages(ROOT):
        if message.pluralizable:
            assert compiled.ngettext(*message.id, 2) == message.string[0]
        else:
            assert compiled.gettext(message.id) == message.string
