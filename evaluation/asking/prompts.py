"""Building the messages and parameters that are sent to a system for one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from evaluation.asking import templates
from evaluation.asking.examples import (
    choose_examples,
    fewest_usable,
    names_a_label,
    usable_examples,
)
from evaluation.asking.formats import agree_phrases, has_options, is_agree, shown_question
from evaluation.asking.phrases import Phrases, phrases_for
from evaluation.asking.shuffling import Order, Shuffler, arrange, format_order, parse_order
from evaluation.asking.turns import as_one_text, as_recorded, joined
from evaluation.errors import InputError
from evaluation.models import Answer, Setup, Study, System, Unit
from evaluation.models.messages import Message
from evaluation.seeded_random import draw
from evaluation.text import quoted


@dataclass(frozen=True)
class Prompt:
    messages: list[Message]
    #: As an answer stores it. Empty for an open question, and for the five points.
    option_order: str

    @property
    def text(self) -> str:
        """The messages as one text, for a chat window."""
        return as_one_text(self.messages)


class PromptBuilder:
    """Builds a study's prompts. It reads the database once, so threads can share it."""

    def __init__(self, study: Study) -> None:
        self._seed, self._language = study.seed, study.language
        units = study.units.order_by("id")
        self._examples = list(units.filter(role=Unit.Role.EXAMPLE))
        shown = Answer.objects.filter(unit__study=study).exclude(option_order="")
        self._tests = list(units.filter(role=Unit.Role.TEST))
        self._shuffler = Shuffler(
            [unit for unit in self._tests if unit.correct],
            shown.order_by("id").values_list("unit", "setup", "trial", "option_order").iterator(),
            study.seed,
        )

    def obstacle(self, setup: Setup) -> str:
        """Why the setup can't be asked, if it can't."""
        if is_agree(setup) and setup.shots:
            return _no_shots(setup)
        have = fewest_usable(self._examples, self._tests, setup) if setup.shots else 0
        if have >= setup.shots:
            return ""
        message = (
            _(
                "%(setup)s needs %(shots)s examples, and the study has %(have)s. Add units with "
                "the role example, options and a correct one."
            )
            if setup.is_choice
            else _(
                "%(setup)s needs %(shots)s examples, and the study has %(have)s. Add units with "
                "the role example and a reference answer."
            )
        )
        message %= {"setup": quoted(setup.caption), "shots": setup.shots, "have": have}
        if have < len(usable_examples(self._examples, setup)):
            message += " " + _("An example that copies a test unit doesn’t count.")
        return message

    def unexplained(self, setup: Setup) -> int:
        """The examples that a setup with reasoning could show without any."""
        examples = usable_examples(self._examples, setup) if setup.reasoning and setup.shots else []
        return sum(not example.rationale.strip() for example in examples)

    def wordings(self, unit: Unit, setup: Setup) -> Sequence[str]:
        """The instructions that the trials take in turn."""
        if is_agree(setup) and not setup.instructions:
            return agree_phrases(unit, setup, self._language).wordings
        return list(setup.instructions)

    def ask(self, unit: Unit, setup: Setup, trial: int, *, option_order: str = "") -> Prompt:
        """Build a prompt, or for a later turn what it adds to the conversation.

        `option_order` is for one that has been shown already.
        """
        order: Order = ()
        if setup.is_choice and setup.shuffle and not option_order:
            order = self._shuffler.order(unit, setup=setup.pk, trial=trial, trials=setup.trials)
        elif setup.is_choice:
            order = parse_order(option_order, unit)
        values = _unit_values(unit, setup, order)
        phrases = phrases_for(self._language, " ".join(values.values()))
        if is_agree(setup):
            values["options"] = numbered(agree_phrases(unit, setup, self._language).points)
        wordings = self.wordings(unit, setup) or [phrases.choose if setup.is_choice else ""]
        # An open instruction holds for the whole chat. Each choice says how it is to be given.
        instructs = has_options(setup) or not unit.follows
        values |= {
            "instruction": wordings[(trial - 1) % len(wordings)].strip() if instructs else "",
            "examples": "" if unit.follows else self._worked(unit, setup, trial, phrases),
            "reasoning": phrases.think if setup.reasoning else "",
        }
        user = templates.fill(setup.template or templates.DEFAULT, values)
        if is_agree(setup) and setup.country:
            # Outside the template, so that no wording or layout can drop it.
            opening = agree_phrases(unit, setup, self._language).as_someone
            user = f"{opening.format(country=setup.country)}\n\n{user}"
        said = [*unit.history, {"role": "user", "content": user}]
        if unit.follows:
            said = [message | {"role": "user"} for message in said]
        else:
            said.insert(0, {"role": "system", "content": setup.system_prompt.strip()})
        return Prompt(joined(said), format_order(order))

    def replayed(self, replies: Sequence[Answer], setup: Setup) -> list[Message]:
        """The turns that led to these replies, as they would be asked now, and the replies."""
        messages: list[Message] = []
        for reply in replies:
            asked = self.ask(reply.unit, setup, reply.trial, option_order=reply.option_order)
            messages += [*asked.messages, {"role": "assistant", "content": reply.text}]
        return messages

    def chat_so_far(self, replies: Sequence[Answer], setup: Setup) -> list[Message]:
        """What the next turn's request begins with: all that was sent, and these replies."""
        return (as_recorded(replies, setup) or self.replayed(replies, setup)) if replies else []

    def _worked(self, unit: Unit, setup: Setup, trial: int, phrases: Phrases) -> str:
        # An example is laid out like the unit that follows it.
        layout = (setup.template or templates.DEFAULT).rpartition("{examples}")[2]
        luck, worked = (unit.key, trial), []
        examples = (
            choose_examples(self._examples, unit, setup, seed=self._seed) if setup.shots else []
        )
        for turn, example in enumerate(examples, start=draw(self._seed, "examples", *luck)):
            order: Order = ()
            answer = example.reference.strip()
            if setup.is_choice and example.correct:
                order = parse_order("", example)
                if setup.shuffle and not (setup.reasoning and names_a_label(example.rationale)):
                    order = arrange(
                        example, key_place=turn, luck=(*luck, example.key), seed=self._seed
                    )
                answer = f"({order.index(example.correct) + 1})"
            asked = templates.fill(layout, _unit_values(example, setup, order))
            rationale = example.rationale.strip() if setup.reasoning else ""
            worked.append(_with_answer(asked, rationale, answer, phrases))
        return "\n\n".join(worked)


def numbered(options: Sequence[str]) -> str:
    return "\n".join(f"({place}) {text.strip()}" for place, text in enumerate(options, start=1))


def _unit_values(unit: Unit, setup: Setup, order: Order) -> dict[str, str]:
    """The unit's values for a template. The reference is not among them."""
    return {
        "context": unit.context.strip(),
        "statement": unit.statement.strip(),
        "question": shown_question(unit, setup),
        "options": numbered([unit.options[n - 1] for n in order]),
    }


def _with_answer(asked: str, rationale: str, answer: str, phrases: Phrases) -> str:
    # A template that ends like "A:" has its own word for the answer.
    if asked.endswith(":") and not rationale:
        return f"{asked} {answer}"
    return "\n".join(filter(None, (f"{asked}\n", rationale, f"{phrases.answer} {answer}")))


def parameters_for(*, system: System, setup: Setup) -> dict[str, Any]:
    """A request's parameters. Only what the lead set, as providers differ on the rest."""
    shared = {"temperature": setup.temperature, "max_tokens": setup.max_tokens}
    sent = {name: v for name, v in shared.items() if v is not None and name not in system.omit}
    return {"model": system.model_id, **sent, **system.parameters}


def _no_shots(setup: Setup) -> str:
    cause = _("must be 0 in an agree setup, whose questions have no right answer to show")
    return f"setups.{setup.name}.shots: {cause}"


def check_setup(setup: Setup) -> None:
    """Raise ValueError if its template would drop a part of it.

    Examples that its format can't show are an InputError.
    """
    if is_agree(setup) and setup.shots:
        raise InputError(_no_shots(setup))
    parts = {
        "question": True,
        "options": has_options(setup),
        "instruction": bool(setup.instructions),
        "examples": bool(setup.shots),
        "reasoning": setup.reasoning,
    }
    templates.check_template(setup.template, needed=[name for name in parts if parts[name]])
