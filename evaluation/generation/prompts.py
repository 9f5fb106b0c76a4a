"""What is sent to a system for one answer."""

from typing import Any

from evaluation.models import Setup, System, Unit


def messages_for(*, unit: Unit, setup: Setup, trial: int) -> list[dict[str, str]]:
    """The instruction and the unit's texts, with no words of Nunchi's, so any language works."""
    wordings = setup.instructions or [""]
    parts = [wordings[(trial - 1) % len(wordings)], *(getattr(unit, f) for f in Unit.PROMPT)]
    return [{"role": "user", "content": "\n\n".join(p.strip() for p in parts if p.strip())}]


def parameters_for(*, system: System, setup: Setup) -> dict[str, Any]:
    """Only what the lead set: providers differ on what else they accept."""
    shared = {"temperature": setup.temperature, "max_tokens": setup.max_tokens}
    sent = {name: v for name, v in shared.items() if v is not None and name not in system.omit}
    return {"model": system.model_id, **sent, **system.parameters}
