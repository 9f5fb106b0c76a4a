"""Ties judgments from the desk to the wording of their time, which the study's log still holds."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db import migrations

_USUAL_QUESTION = "Which answer is better?"


def tie_judgments(apps: Any, _schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("evaluation", name).objects

    for study in rows("Study").all():
        log = list(study.activities.filter(action="design").order_by("-id"))
        pairwise = rows("Pairwise").filter(study=study).first()
        questions = [
            ("preference", None, "pairwise.question", pairwise.question if pairwise else ""),
            ("opinion", None, None, ""),
            *(
                ("rating", c, f"criteria.{c.name}.description", c.description)
                for c in study.criteria.all()
            ),
        ]
        for kind, criterion, path, question in questions:
            whose = {"criterion": criterion} if criterion else {"assessor__study": study}
            judgments = rows(kind).filter(origin="desk", wording=None, **whose)
            now = {"question": question, "guidelines": study.guidelines, "labels": {}}
            now["labels"] = criterion.labels if criterion else {}
            labels_path = criterion and f"criteria.{criterion.name}.labels."
            number = 0
            for until, words in reversed(list(_earlier(log, now, path, labels_path))):
                if (given := judgments.filter(given_at__lt=until)).exists():
                    number += 1
                    if kind == "preference":
                        words = words | {"question": words["question"] or _USUAL_QUESTION}
                    wording = rows("Wording").create(
                        study=study,
                        kind=kind,
                        criterion=criterion,
                        number=number,
                        replaced_at=until,
                        **words,
                    )
                    given.update(wording=wording)


def _earlier(
    log: list[Any], words: dict[str, Any], question_path: str | None, labels_path: str | None
) -> Iterator[tuple[datetime, dict[str, Any]]]:
    """Undo the log's changes, the latest first, and give each wording with the time it ended."""
    for line in log:
        before = words | {"labels": dict(words["labels"])}
        for path, old, _new in line.details.get("changes", ()):
            if path == "guidelines":
                before["guidelines"] = old or ""
            elif path == question_path:
                before["question"] = old or ""
            elif labels_path and path.startswith(labels_path):
                before["labels"][path.removeprefix(labels_path)] = old
        before["labels"] = {point: label for point, label in before["labels"].items() if label}
        if before != words:
            yield line.at, before
        words = before


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0007_wordings")]

    operations = [migrations.RunPython(tie_judgments, migrations.RunPython.noop)]
