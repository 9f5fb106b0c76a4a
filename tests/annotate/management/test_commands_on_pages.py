"""Whatever a command or the API can do to a study has its place on a page.

A new command, flag, kind of removal or API route fails here until it is given one.
"""

from dataclasses import fields

import pytest
from django.core.management import get_commands, load_command_class
from django.template.loader import get_template
from django.urls import get_resolver

from annotate.api.urls import urlpatterns as api_routes
from annotate.workbench.data.generating import PaceForm, RunForm
from annotate.workbench.data.judging import JudgingForm
from annotate.workbench.data.upload_options import UploadOptions
from annotate.workbench.design.design_forms import PartForm
from annotate.workbench.rounds.starting import RoundForm
from evaluation.studies.removing import KINDS

#: These look after the installation, and not a study.
INSTALLATION = {"serve", "worker", "migrate", "restore", "demo", "loaddata"}
UPLOAD = {
    f"--{field.name.replace('_', '-')}": ("upload", UploadOptions, field.name)
    for field in fields(UploadOptions)
}
#: By command and flag: the page, and the template or form with the control's name. A page alone
#: does it with no control, as by showing a preview or by a link.
COMMANDS = {
    "backup": {"": ("backup",)},
    "configure": {
        "": ("design", "design/file", "file"),
        "--reword": ("design", "rewording", "reword"),
        "--release-drafts": ("design", "releasing", "release_drafts"),
    },
    "draft": {
        "": ("drafting", "drafting", "start"),
        "--limit": ("drafting", "drafting", "calls"),
        "--concurrency": ("drafting", PaceForm, "concurrency"),
        "--dry-run": ("drafting_settings",),
    },
    "export": dict.fromkeys(
        (
            *("", "--format", "--output", "--system", "--by"),
            *("--intervals", "--points", "--measure", "--setup"),
        ),
        ("table",),
    ),
    "generate": {
        "": ("generate", "generate", "calls"),
        "--system": ("generate", RunForm, "systems"),
        "--setup": ("generate", RunForm, "setups"),
        "--limit": ("generate", RunForm, "limit"),
        "--concurrency": ("generate", RunForm, "concurrency"),
        "--dry-run": ("generate",),
    },
    "grid": {"": ("design", "design/grid", "grid"), "--base": ("design", "design/grid", "base")},
    "invite": {"": ("team",), "--role": ("team", "team", "username")},
    "judge": {
        "": ("judges", "judges", "calls"),
        "--judge": ("judges", JudgingForm, "judges"),
        "--limit": ("judges", JudgingForm, "limit"),
        "--concurrency": ("judges", JudgingForm, "concurrency"),
        "--dry-run": ("judges",),
    },
    "load": {
        **UPLOAD,
        "": ("upload",),
        "--column": ("upload", UploadOptions, "columns"),
        "--scale": ("upload", UploadOptions, "scales"),
        "--dry-run": ("upload",),
    },
    "mend": {
        "": ("check",),
        "--reword": ("answers", "answers", "keep"),
        "--drop-answers": ("answers",),
        "--dry-run": ("check",),
    },
    "read": {
        "": ("choices", "choices", "model"),
        "--concurrency": ("choices", PaceForm, "concurrency"),
        "--rules-only": ("choices", "choices", "again"),
        "--undo-model": ("choices", "choices", "undo_model"),
    },
    "remove": {
        "": ("part", "remove", "remove"),
        "--with-judgments": ("part", "remove", "with_judgments"),
        "--with-trial-ratings": ("part", "remove", "with_trial_ratings"),
    },
    "rename": {"": ("part", PartForm, "name")},
    "report": {
        "": ("results",),
        "--output": ("report_file",),
        "--plots": ("plot",),
        "--plot-format": ("plot",),
        "--by": ("results",),
    },
    "review": {
        "": ("drafting",),
        "--send": ("drafting", "drafting", "send"),
        "--take-back": ("drafting", "drafting", "take_back"),
        "--release": ("drafting", "drafting", "release"),
        "--unit": ("drafting", "drafting", "unit"),
    },
    "round": {
        "": ("new_round", RoundForm, "slug"),
        **{f"--{name}": ("new_round", RoundForm, name) for name in ("keep", "baseline", "title")},
    },
}
REMOVALS = {
    **dict.fromkeys(("system", "setup", "criterion", "background"), ("part", "remove", "remove")),
    "unit": ("unit", "remove", "remove"),
    "judge": ("judge", "remove", "remove"),
    "population": ("population", "population", "remove"),
    "trials": ("generate", "generate", "remove_later"),
    "source": ("drafting", "drafting", "remove"),
    "stopping": ("question", "question", "back"),
}
#: By the first word of the route under a study's address.
API = {
    "": "delete",
    "bundle": "report_file",
    "check": "check",
    "copy": "copy",
    "design": "design",
    "drafting": "drafting",
    "grid": "design",
    "invitations": "team",
    "judging": "judges",
    "plan": "generate",
    "plots": "plot",
    "readings": "choices",
    "removals": "part",
    "renamings": "part",
    "report": "report_file",
    "retirements": "retire",
    "rounds": "new_round",
    "runs": "run",
    "tables": "table",
    "verdict": "question",
}


def test_every_command_and_removal_is_listed():
    own = {name for name, app in get_commands().items() if app == "annotate"}
    assert own - INSTALLATION == COMMANDS.keys()
    assert KINDS.keys() == REMOVALS.keys()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_listed(command):
    actions = load_command_class("annotate", command).create_parser("nunchi", command)._actions
    flags = {a.option_strings[0] for a in actions if a.option_strings and a.help != "==SUPPRESS=="}
    assert {"", *flags} - {"-h"} == COMMANDS[command].keys() - {"--columns", "--scales"}


def test_every_api_route_is_listed():
    under = (str(route.pattern).partition("studies/<str:slug>/") for route in api_routes)
    words = {rest.replace(".", "/").partition("/")[0] for _start, study, rest in under if study}
    assert words == API.keys()


def test_each_page_and_control_is_there():
    places = [place for flags in COMMANDS.values() for place in flags.values()]
    for page, *control in (*places, *REMOVALS.values(), *((page,) for page in API.values())):
        assert page in get_resolver().reverse_dict
        match control:
            case [str(template), name]:
                assert (
                    f'name="{name}"' in get_template(f"workbench/{template}.html").template.source
                )
            case [holder, name]:
                assert name in (getattr(holder, "base_fields", None) or holder.__annotations__)
