"""The few words of its own that Nunchi puts in a prompt, in the language of the unit."""

import re
from typing import NamedTuple


class Phrases(NamedTuple):
    choose: str
    think: str
    answer: str


_PHRASES = {
    "en": Phrases(
        "Choose the one best option, and answer with its number.",
        "Let's think step by step.",
        "Answer:",
    ),
    "ko": Phrases(
        "가장 적절한 보기 하나를 골라 번호로 답하세요.", "차근차근 단계별로 생각해 봅시다.", "정답:"
    ),
    "ja": Phrases(
        "最も適切な選択肢を一つ選び、番号で答えてください。",
        "順を追って考えてみましょう。",
        "答え:",
    ),
    "zh": Phrases("请选择最合适的一项，并用其编号作答。", "让我们一步一步地思考。", "答案:"),
    "de": Phrases(
        "Wählen Sie die beste Option und antworten Sie mit ihrer Nummer.",
        "Denken wir Schritt für Schritt nach.",
        "Antwort:",
    ),
    "es": Phrases(
        "Elija la mejor opción y responda con su número.", "Pensemos paso a paso.", "Respuesta:"
    ),
    "fr": Phrases(
        "Choisissez la meilleure option et répondez par son numéro.",
        "Réfléchissons étape par étape.",
        "Réponse :",
    ),
}
_HANGUL = re.compile("[가-힣]")


def phrases_for(language: str, text: str) -> Phrases:
    """By the study's language. Without one, Korean for a text with Hangul, and else English."""
    code = language.partition("-")[0].lower() or ("ko" if _HANGUL.search(text) else "en")
    return _PHRASES.get(code, _PHRASES["en"])
