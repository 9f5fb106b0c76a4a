"""The release bundle: all that it takes to check a study's results, and nobody's name."""

from collections.abc import Collection
from importlib.metadata import version
from typing import Any

import tomli_w
from django.utils.translation import gettext as _

from evaluation.models import Study
from evaluation.reports.export import RAW, result_names, result_table
from evaluation.reports.publishing.masking import MASK
from evaluation.reports.publishing.pseudonyms import Pseudonyms
from evaluation.reports.publishing.small_groups import weighting_warnings
from evaluation.reports.raw_tables import raw_names
from evaluation.reports.results import Results
from evaluation.studies.bundles.columns import column_list
from evaluation.studies.bundles.looks import looks_file
from evaluation.tables.bundle import STUDY_FILE, raw_path, write_bundle
from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import Block, Display, DisplayCell, Heading
from evaluation.tables.typesetting.markdown import markdown_document
from evaluation.tables.writing import write_file
from evaluation.text import listed

#: In a small group, these would tell what somebody said of themselves.
_BY_BACKGROUND = ("weights", "samples", "strata", "group_alignment", "group_wins")


def release_bundle(
    study: Study, *, design: dict[str, Any], leads: Collection[str]
) -> tuple[bytes, list[str]]:
    """The file, and warnings for the lead alone. `design` is what the study file says.

    Call it in a snapshot, so that no rating arrives between the raw tables and the results.
    """
    pseudonyms = Pseudonyms(study, leads)
    stored = {name: RAW[name](study) for name in raw_names(study)}
    if not study.release_background:
        # Beside weighted shares, each person's opinions can be solved for their background.
        stored["opinions"] = Table(stored["opinions"].columns, [])
    stored = {name: _in_memory(table) for name, table in stored.items()}
    lists, results = column_list(study) | looks_file(study, pseudonyms.by_id), Results(study)
    distributions = results.distributions
    design = pseudonyms.design(design)
    raw = {raw_path(name): pseudonyms.table(name, table) for name, table in stored.items()}
    results.use_pseudonyms(pseudonyms, ungrouped=pseudonyms.unasked_attributes)
    names = [
        name
        for name in result_names(study)
        if study.release_background or name not in _BY_BACKGROUND
    ]
    # The shares stand in for the opinions that are left out.
    results.distributions = [
        row for row in distributions if row.opinions is None or not study.release_background
    ]
    tables = raw | {raw_path("distributions"): _in_memory(result_table(results, "distributions"))}
    results.distributions = distributions
    tables |= {f"results/{name}.csv": result_table(results, name) for name in names}
    readme = markdown_document(design.get("title") or "Nunchi", _readme(study))
    files = {
        "README.md": "".join(readme).encode(),
        STUDY_FILE: tomli_w.dumps(design).encode(),
        **{path: _written(table, path) for path, table in tables.items()},
        **lists,
    }
    warning = _(
        "Warning: someone's name seems to be in the bundle's %s. What was tested is never "
        "rewritten, so read it before you publish."
    )
    data = write_bundle(files, nunchi=version("nunchi"))
    replaced = _(
        "Warning: what looked like someone's name was replaced in the bundle's %s. "
        "Check that it was no ordinary word."
    )
    warnings = [warning % place for place in pseudonyms.left_in]
    if study.release_background and (unasked := pseudonyms.unasked_attributes):
        left_out = _(
            "Warning: these attributes answer no background question, so the bundle leaves them "
            "out: %s."
        )
        warnings.append(left_out % listed(unasked))
    warnings += weighting_warnings(results.survey)
    return data, warnings + [replaced % place for place in dict.fromkeys(pseudonyms.replaced)]


def _in_memory(table: Table) -> Table:
    return Table(table.columns, list(table.rows))


def _written(table: Table, path: str) -> bytes:
    return b"".join(write_file(table, path.rpartition(".")[2]))


def _readme(study: Study) -> list[Block]:
    contents = {
        STUDY_FILE: _("The design as it stands now, without endpoints or the names of keys"),
        "raw/": _("The units, the answers and the judgments, as JSON Lines in UTF-8"),
        "results/": _("Every result table, in full precision"),
        "bundle.json": _("The version of this format, and of the Nunchi that wrote it"),
        "SHA256SUMS": _("The checksum of every other file"),
    }
    rows = [[DisplayCell(name), DisplayCell(words)] for name, words in contents.items()]
    sample = [_("This is a sample: its systems and judgments are made up.")] if study.sample else []
    of_judges = _(
        "Judges are models or metrics, and keep their names. People’s names are replaced in their "
        "instructions and reasons too."
    )
    return [
        *sample,
        Display(_("What this bundle holds"), [_("File"), _("Content")], rows, [False, False]),
        Heading(_("Checking the results"), 1),
        _("To check the files, run: %s") % "sha256sum -c SHA256SUMS",
        _("To compute the results again, load the ZIP file under New study, or run: %s")
        % "nunchi load STUDY bundle FILE.zip",
        Heading(_("What was replaced"), 1),
        _(
            "Assessors and leads have pseudonyms, numbered in an order that tells nothing about "
            "them. The times of their judgments are left out. An assessor who was also a lead is "
            "still marked as one."
        ),
        _(
            "Each person’s opinions and answers to the background questions are included, and no "
            "other attribute."
        )
        if study.release_background
        else _(
            "Their attributes are left out, and so are the tables by demographic group. Of a "
            "survey, there are each question’s shares under each weighting, and nobody’s own "
            "opinions. So alignment can be computed again, but not screening or the weights."
        ),
        _(
            "Their names, and parts of them, are replaced by %s in comments, reasons for "
            "exclusion, explanations, tags and the study file’s own words."
        )
        % MASK,
        *([of_judges] if study.judges.exists() else []),
        Heading(_("What to read before publishing"), 1),
        _(
            "Nunchi knows only the names that people were invited under. A nickname or a personal "
            "detail may remain in a comment, a reason for exclusion, a tag or the guidelines. "
            "Units, answers, prompts and the names of systems, setups, criteria and error types "
            "are as they were."
        ),
    ]
