"""The options for reading an uploaded file, as a lead sets them on its preview."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.http import HttpRequest

from annotate.pages import posted
from evaluation.loading.questions import CONFIRMATIONS, UNLISTED, Offer


@dataclass(frozen=True)
class UploadOptions:
    """The options of a load, as the preview's form gives them."""

    encoding: str | None = None
    sheet: str | None = None
    rows: str | None = None
    lines: bool = False
    plain: bool = False
    key_base: int | None = None
    whose: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    scales: tuple[str, ...] = ()
    unlisted: str | None = None
    keep_json: bool = False
    reword: bool = False
    drop_answers: bool = False
    replace: bool = False
    next_trial: bool = False

    @property
    def source(self) -> str:
        return json.dumps([self.encoding, self.sheet, self.rows, self.lines, self.plain])

    @property
    def signature(self) -> str:
        return json.dumps(asdict(self))

    @property
    def decision(self) -> str:
        """What is to become of stored answers. A file raises one such question at most."""
        return next((name for name in CONFIRMATIONS if getattr(self, name)), "")

    @property
    def scale_of(self) -> dict[str, str]:
        return dict(scale.rpartition("=")[::2] for scale in self.scales)


def posted_options(request: HttpRequest) -> UploadOptions:
    option, value = taken_offer(request)
    options = UploadOptions(
        encoding=posted(request, "encoding") or None,
        sheet=value if option == "sheet" else request.POST.get("sheet") or None,
        rows=value if option == "rows" else request.POST.get("rows") or None,
        lines=option == "lines" or bool(posted(request, "lines")),
        plain=option == "plain" or bool(posted(request, "plain")),
        whose=posted(request, "whose") or None,
        key_base={"0": 0, "1": 1}.get(posted(request, "key_base")),
    )
    if options.source != posted(request, "source"):
        # Read in another way, the file has other headers.
        return options
    names = _paired(request, "header", "column")
    scales = _paired(request, "criterion", "scale")
    if option == "column":
        for name, _equals, header in (each.partition("=") for each in value.split("\t")):
            # A path takes the place of the column that it leads into.
            names = {h: n for h, n in names.items() if not header.startswith(f"{h}.")}
            names[header] = name
    elif option == "scale":
        criterion, _equals, scale = value.rpartition("=")
        scales[criterion] = scale
    decision = option if option in CONFIRMATIONS else posted(request, "decision")
    decided: dict[str, Any] = {name: name == decision for name in CONFIRMATIONS}
    unlisted = value if option == "unlisted" else posted(request, "unlisted")
    return replace(
        options,
        columns=tuple(sorted((name, header) for header, name in names.items())),
        scales=tuple(sorted(f"{criterion}={scale}" for criterion, scale in scales.items())),
        unlisted=unlisted if unlisted in UNLISTED else None,
        keep_json=option == "keep_json" or bool(posted(request, "keep_json")),
        **decided,
    )


def taken_offer(request: HttpRequest) -> tuple[str, str]:
    """The option and the value of the offer whose button was pressed."""
    option, _colon, value = request.POST.get("answer", "").partition(":")
    return option, value


def button_value(offer: Offer) -> str:
    return f"{offer.option}:{offer.value}"


def _paired(request: HttpRequest, keys: str, values: str) -> dict[str, str]:
    pairs = zip(request.POST.getlist(keys), request.POST.getlist(values), strict=False)
    return {key: value.strip() for key, value in pairs if value.strip()}
