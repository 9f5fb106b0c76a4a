"""Taking a prompt out of its model's chat template, whose tokens would give the model away."""

import re

from evaluation.loading.importers.transcripts import Message

_ROLE = "(system|developer|user|assistant|model)"
#: What opens a message, with its role as the only group that matches.
_OPENINGS = [
    re.compile(opening, re.IGNORECASE)
    for opening in (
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
]
_TOKEN = (
    r"(?:<[|｜][\w▁]+[|｜]>|\[\|\w+\|\]|</?s>|<(?:bos|BOS_TOKEN|eos|end_of_turn|sop|turn\|)>"
    r"|\[gMASK\]|\[/SYSTEM_PROMPT\])"
)
_START = re.compile(rf"\s*(?:{_TOKEN}\s*)+")
_END = re.compile(rf"(?:{_TOKEN}\s*){{1,3}}\Z")
_ROLES = {
    **dict.fromkeys(("[inst]", "<</sys>>"), "user"),
    **dict.fromkeys(("[/inst]", "model", "chatbot"), "assistant"),
    **dict.fromkeys(("[system_prompt]", "<<sys>>", "developer"), "system"),
}


def is_templated(prompt: str) -> bool:
    return any(pattern.match(prompt.lstrip()) for pattern in (_START, *_OPENINGS))


def untemplate(prompt: str) -> list[Message]:
    """The messages of a templated prompt: none if its template is unknown."""
    firsts = [found for opening in _OPENINGS if (found := opening.search(prompt))]
    if not firsts:
        return []
    # Another template's markers are the user's text.
    openings = list(min(firsts, key=re.Match.start).re.finditer(prompt))
    start = _START.match(prompt, 0, openings[0].start())
    # DeepSeek's system prompt has no opening.
    roles = ["system", *(found[found.lastindex or 0].casefold() for found in openings)]
    starts = [start.end() if start else 0, *(found.end() for found in openings)]
    ends = [*(found.start() for found in openings), len(prompt)]
    texts = (_without_end(prompt[at:end]) for at, end in zip(starts, ends, strict=True))
    return [
        {"role": _ROLES.get(role, role), "content": text}
        for role, text in zip(roles, texts, strict=True)
        if text
    ]


def _without_end(text: str) -> str:
    """The message without the tokens that end it. A </s> that closes its own <s> is HTML."""
    if end := _END.search(text):
        text = text[: end.start()]
        if end[0].startswith("</s>") and text.count("<s>") > text.count("</s>"):
            text += "</s>"
    return text.removeprefix("<|START_RESPONSE|>").strip()
