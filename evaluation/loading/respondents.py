from typing import Any

from evaluation.loading.columns import ASSESSOR, Columns, listed, plain
from evaluation.loading.source import Row, Source
from evaluation.loading.storing import update
from evaluation.loading.summary import Summary
from evaluation.loading.units import read_tags
from evaluation.models import Study
from evaluation.text import quoted

COLUMNS: Columns = {"assessor": f"{ASSESSOR}|respondent|name", "excluded": "", "lead": ""}

_NO = ("no", "false", "0")


def load_respondents(study: Study, source: Source, summary: Summary) -> None:
    source.require("assessor")
    stored = {assessor.name: assessor for assessor in study.assessors.all()}
    tally = summary.tally("respondents")

    def read(row: Row) -> None:
        name = row.name("assessor", required=True)
        if earlier := source.earlier_place(name, row):
            raise row.error("assessor", f"{quoted(name)} is in {earlier} too")
        attributes = stored[name].attributes if name in stored else {}
        fields: dict[str, Any] = {"attributes": read_tags(row, source.others, attributes)}
        if source.has("excluded"):
            reason = row.text("excluded").strip()
            fields["excluded"] = "" if plain(reason) in _NO else reason
        if source.has("lead"):
            fields["is_lead"] = row.word("lead", ("yes", "true", "1", *_NO)) not in ("", *_NO)
        if name in stored:
            update(stored[name], fields, tally=tally)
        else:
            study.assessors.create(name=name, **fields)
            summary.created.setdefault("assessors", []).append(name)
            tally.added += 1

    source.each(read)
    if source.others:
        summary.notes.append(f"Kept as attributes: {listed(source.others)}")
