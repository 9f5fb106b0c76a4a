"""Taking a prompt out of its model's chat template, whose tokens would give the model away."""

import re

from evaluation.loading.importers.transcripts import Message

_ROLE = "(system|developer|user|assistant|model)"
#: What opens a message, with its role as the only group that matches.
_OPENS = re.compile(
    "|".join(
        (
            rf"<\|im_start\|>{_ROLE}(?:\n|<\|im_sep\|>|\Z)",  # Qwen and others
            rf"<\|(?:start_header_id|header_start)\|>{_ROLE}<\|(?:end_header_id|header_end)\|>",
            rf"<start_of_turn>{_ROLE}",  # Gemma
            rf"<\|turn>{_ROLE}",
            rf"<\|start_of_role\|>{_ROLE}<\|end_of_role\|>",  # Granite
            rf"<\|start\|>{_ROLE}(?:<\|channel\|>\w+)?(?:<\|message\|>)?",  # gpt-oss
            r"(?:<\|START_OF_TURN_TOKEN\|>)?<\|(system|user|chatbot)_TOKEN\|>",  # Command
            rf"[<\[][|｜]{_ROLE}[|｜][>\]]",  # Phi, Zephyr, GLM, DeepSeek, EXAONE
            r"(\[/?INST\]|\[SYSTEM_PROMPT\]|<</?SYS>>)",  # Mistral, Llama 2
        )
    ),
    re.IGNORECASE,
)
_TOKEN = r"<[|｜][\w▁]+[|｜]>|\[\|\w+\|\]|</?s>|<(?:bos|eos|end_of_turn|sop|turn\|)>|\[gMASK\]"
_END = re.compile(rf"{_TOKEN}|\[/SYSTEM_PROMPT\]")
_ROLES = {
    **dict.fromkeys(("[inst]", "<</sys>>"), "user"),
    **dict.fromkeys(("[/inst]", "model", "chatbot"), "assistant"),
    **dict.fromkeys(("[system_prompt]", "<<sys>>", "developer"), "system"),
}


def is_templated(prompt: str) -> bool:
    return bool(_OPENS.match(prompt.lstrip()) or re.match(_TOKEN, prompt.lstrip()))


def untemplate(prompt: str) -> list[Message]:
    """The messages of a templated prompt: none if its template is unknown."""
    openings = list(_OPENS.finditer(prompt))
    if not openings:
        return []
    # DeepSeek's system prompt has no opening.
    roles = ["system", *(found[found.lastindex or 0].casefold() for found in openings)]
    starts = [0, *(found.end() for found in openings)]
    ends = [*(found.start() for found in openings), len(prompt)]
    texts = (
        _END.sub("", prompt[start:end]).strip() for start, end in zip(starts, ends, strict=True)
    )
    return [
        {"role": _ROLES.get(role, role), "content": text}
        for role, text in zip(roles, texts, strict=True)
        if text
    ]
