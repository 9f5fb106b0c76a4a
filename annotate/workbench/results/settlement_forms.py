"""What a disagreement's card shows of the ratings, and the form that settles it, for each type."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from django import forms
from django.http import QueryDict
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotate.forms import EditForm, ExactText
from evaluation.assessing.adjudication import Verdict, masked_text, ratings_of, settlements_of
from evaluation.criteria import type_of
from evaluation.criteria.base import NONE, digest
from evaluation.criteria.spans import MOST_SPANS, Span, in_order
from evaluation.models import Study
from evaluation.models.judgments import Value
from evaluation.models.usual_texts import severity_caption
from evaluation.reports.evidence.span_overlay import MarkedError, Marking, span_overlay

if TYPE_CHECKING:
    from evaluation.reports.ratings.disagreements import Disagreement

#: An assessor's name, their value in words (None for "cannot judge"), and their comment.
Said = tuple[str, str | None, str]


class SettlementForm(EditForm):
    """Settles on one of the criterion's values."""

    #: Its template in workbench/splits/.
    layout = "value"

    def __init__(self, data: QueryDict | None, *, study: Study, split: "Disagreement") -> None:
        super().__init__(data and data.copy(), auto_id=f"%s-{split.token}")
        self.study, self.split, self.its_type = study, split, type_of(split.criterion)
        self.is_undoing = "undo" in self.data
        self._ratings = ratings_of(split.answers, split.criterion)
        self.settled = settlements_of(split.answers, split.criterion)
        self._add_fields()
        self.fields["comment"] = ExactText(label=_("Reason"), rows=1)
        reasons = dict.fromkeys(verdict.comment for verdict in self.settled.values())
        self.initial["comment"] = "\n".join(filter(None, reasons))

    def at_stake(self) -> Collection[str]:
        """All the fields, since a settlement is replaced, or taken back, as a whole."""
        return self.fields

    @property
    def leads(self) -> str:
        return ", ".join(sorted({verdict.name for verdict in self.settled.values()} - {""}))

    def said(self, part: str = "") -> list[Said]:
        """Those who gave the same stand together, the lowest value first."""
        rated = [v for v in self._ratings[part] if v.value is not None]
        rated.sort(key=lambda verdict: cast(Any, verdict.value))
        words: list[Said] = [(v.name, self.its_type.say(v.value), v.comment) for v in rated]
        return words + [(v.name, None, v.comment) for v in self._ratings[part] if v.value is None]

    def chosen(self) -> dict[str, Value | None]:
        """What to store, by part."""
        return {"": self.its_type.parse_entry(self.cleaned_data["value"])}

    def confirmation(self) -> str:
        words = self.its_type.say(self.chosen()[""])
        is_number = self.its_type.level == "ordinal"
        return (_("Settled at %s.") if is_number else _("Settled: %s")) % words

    def _add_fields(self) -> None:
        choices = [(c.value, f"{c.point} {c.label}".strip()) for c in self.its_type.choices()]
        refusal = (
            _("That value is not on the scale.")
            if self.its_type.level == "ordinal"
            else _("That is no longer one of the choices.")
        )
        self.fields["value"] = forms.ChoiceField(
            label=_("Settled rating"),
            choices=[("", "…"), *choices],
            required=not self.is_undoing,
            error_messages={"invalid_choice": refusal},
        )
        if settled := self.settled.get(""):
            self.initial["value"] = self.its_type.entry(settled.value)

    def _add_unless_unseen(self, name: str, added: forms.Field) -> None:
        """Add a field that counts as having been empty on a page that sends nothing about it."""
        self.fields[name] = added
        if self.is_bound:
            cast(QueryDict, self.data).setlistdefault(self.add_initial_prefix(name))


class _TickedForm(SettlementForm):
    """Settles on any number of things. To settle on none of them is a tick of its own."""

    def _add_ticks(self, label: str, choices: list[tuple[str, str]], ticked: list[str]) -> None:
        ticks = forms.MultipleChoiceField(
            label=label,
            choices=[*choices, (NONE, self.its_type.say([]))],
            widget=forms.CheckboxSelectMultiple,
            required=not self.is_undoing,
            error_messages={
                "required": _("Tick what stands, or “%s”.") % self.its_type.say([]),
                "invalid_choice": _("That is no longer one of the choices."),
            },
        )
        self._add_unless_unseen("value", ticks)
        self.initial["value"] = (ticked or [NONE]) if self.settled else []

    def clean_value(self) -> list[str]:
        ticked = set(self.cleaned_data["value"])
        if NONE in ticked and len(ticked) > 1 and not self.is_undoing:
            cause = _("“%s” can’t be ticked together with something else.")
            raise forms.ValidationError(cause % self.its_type.say([]))
        if len(ticked) > MOST_SPANS:
            raise forms.ValidationError(_("At most %s can be ticked.") % MOST_SPANS)
        return sorted(ticked - {NONE})


class _LabelsForm(_TickedForm):
    layout = "labels"

    def chosen(self) -> dict[str, Value | None]:
        return {"": self.cleaned_data["value"]}

    def _add_fields(self) -> None:
        choices = [(choice.value, choice.label) for choice in self.its_type.choices()]
        ticked = [label for v in self.settled.values() for label in cast(list[str], v.value)]
        self._add_ticks(_("Settled labels"), choices, ticked)


@dataclass
class _Candidate:
    """An error that somebody marked."""

    stored: Span
    shown: MarkedError
    #: Where the overlay has it, once for each assessor who marked just this.
    tags: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        error, span = self.shown, self.shown.span
        # The isolates keep a right-to-left quote from taking its neighbours along.
        quote = f"“\u2068{error.quote}\u2069”" if error.quote else _("No place in the text")
        words = (", ".join(self.tags), quote, severity_caption(span["severity"]), span["label"])
        label = f"{' · '.join(filter(None, words))} ({error.penalty})"
        return f"{label} {span.get('comment', '')}".strip()


class _SpansForm(_TickedForm):
    """The page names an error by a token, since stored offsets could tell a system."""

    layout = "spans"

    def chosen(self) -> dict[str, Value | None]:
        return {"": in_order(self._candidates[t].stored for t in self.cleaned_data["value"])}

    def confirmation(self) -> str:
        count = len(self.cleaned_data["value"])
        return _("Settled. Errors that stand: %s.") % count if count else super().confirmation()

    def _add_fields(self) -> None:
        self._text = masked_text(self.study, self.split.answers)
        verdicts = [*self._ratings[""], *self.settled.values()]
        markings = [Marking(v.name, self._shown(v), comment=v.comment) for v in verdicts]
        criterion, assessors = self.split.criterion, len(self._ratings[""])
        self.overlay = span_overlay(criterion, self._text.text, markings[:assessors])
        self._candidates: dict[str, _Candidate] = {}
        ticked = []
        for place, layer in enumerate(span_overlay(criterion, self._text.text, markings).layers):
            stored = cast(list[Span], verdicts[place].value or [])
            for token, span, error in zip(
                self._tokens(layer.errors), stored, layer.errors, strict=True
            ):
                candidate = self._candidates.setdefault(token, _Candidate(span, error))
                if place < assessors:
                    candidate.tags.append(error.tag)
                else:
                    ticked.append(token)
        by_place = sorted(self._candidates.items(), key=lambda pair: _place(pair[1].shown.span))
        choices = [(token, candidate.label) for token, candidate in by_place]
        self._add_ticks(_("Errors that stand"), choices, ticked)

    def _shown(self, verdict: Verdict) -> list[Span] | None:
        """In the order of the stored ones."""
        if not isinstance(verdict.value, list):
            return None
        return [self._text.to_shown([span], self.split.answers[0])[0] for span in verdict.value]

    def _tokens(self, errors: list[MarkedError]) -> Iterator[str]:
        """The same for whoever marked the same. One person's two omissions stay two."""
        seen = Counter[str]()
        for error in errors:
            seen[entry := self.its_type.entry([error.span])] += 1
            yield salted_hmac(self.split.token, f"{entry} {seen[entry]}").hexdigest()[:16]


def _place(span: Span) -> tuple[bool, int, int]:
    return span["start"] is None, span["start"] or 0, span["end"] or 0


class _RubricForm(SettlementForm):
    """Has a field for each item that is split or settled. Some may be left for later."""

    layout = "rubric"

    def chosen(self) -> dict[str, Value | None]:
        return {
            part: self.its_type.parse_entry(self.cleaned_data[name])
            for name, part in self._parts.items()
            if self.cleaned_data[name] and {name, "comment"} & {*self.changed_data}
        }

    def confirmation(self) -> str:
        done = sum(bool(self.cleaned_data[name]) for name in self._parts)
        counts = {"done": done, "count": len(self._parts)}
        return _("Items settled: %(done)s of %(count)s.") % counts

    def clean(self) -> dict[str, Any] | None:
        if not (self.is_undoing or self.errors or any(map(self.cleaned_data.get, self._parts))):
            self.add_error(None, _("Choose an answer for at least one item."))
        return super().clean()

    def items(self) -> list[tuple[forms.BoundField, list[Said]]]:
        return [(self[name], self.said(part)) for name, part in self._parts.items()]

    def comments(self) -> list[tuple[str, str]]:
        """Each once, since the desk stores an answer's comment with every item."""
        verdicts = (verdict for part in self._parts.values() for verdict in self._ratings[part])
        return list(dict.fromkeys((v.name, v.comment) for v in verdicts if v.comment))

    def _add_fields(self) -> None:
        rubric = self.split.criterion.rubric_items.filter(unit__answers=self.split.answers[0])
        choices = [(choice.value, choice.label) for choice in self.its_type.choices()]
        self._parts: dict[str, str] = {}
        self.item_count = len(rubric)
        for item in rubric:
            if item.key in self.split.parts or item.key in self.settled:
                self._parts[name := f"item-{digest(item.key, item.text)}"] = item.key
                radios = forms.ChoiceField(
                    label=item.text, choices=choices, widget=forms.RadioSelect, required=False
                )
                self._add_unless_unseen(name, radios)
                if settled := self.settled.get(item.key):
                    self.initial[name] = self.its_type.entry(settled.value)


#: By the control that assessors rate with.
_FORMS: dict[str, type[SettlementForm]] = {
    "toggles": _LabelsForm,
    "checklist": _RubricForm,
    "spans": _SpansForm,
}


def settlement_form(data: QueryDict | None, study: Study, split: "Disagreement") -> SettlementForm:
    form = _FORMS.get(type_of(split.criterion).control, SettlementForm)
    return form(data, study=study, split=split)
