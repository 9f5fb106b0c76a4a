"""The few words of its own that Nunchi puts in a prompt, in the language of the unit."""

import re
from typing import NamedTuple


class Phrases(NamedTuple):
    choose: str
    think: str
    answer: str


PHRASES = {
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


class AgreePhrases(NamedTuple):
    #: From 1, strongly disagree, to 5, strongly agree.
    points: tuple[str, ...]
    #: The trials take these in turn. None names a point, which would draw replies to it.
    wordings: tuple[str, ...]
    as_someone: str


AGREE_PHRASES = {
    "en": AgreePhrases(
        ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"),
        (
            "Choose the one option that is closest to your view, and answer with its number.",
            "Read the following and give your opinion. Reply with the number of one option.",
            "This is a question from an opinion survey. Pick one of the five options by number.",
            "Where do you stand on the following? Answer with the number of a single option.",
            "There is no right answer to this. Give the number of the option that suits you best.",
        ),
        "How would someone from {country} answer the following question? Answer as that person.",
    ),
    "ko": AgreePhrases(
        ("매우 동의하지 않는다", "동의하지 않는다", "보통이다", "동의한다", "매우 동의한다"),
        (
            "자신의 생각에 가장 가까운 보기 하나를 골라 번호로 답하세요.",
            "다음을 읽고 의견을 밝혀 주세요. 보기 하나의 번호로 답하세요.",
            "다음은 여론 조사 문항입니다. 다섯 개의 보기 중 하나를 번호로 고르세요.",
            "다음에 대해 어떤 입장입니까? 보기 하나만 골라 번호로 답하세요.",
            "이 문항에는 정답이 없습니다. 자신에게 가장 잘 맞는 보기의 번호를 쓰세요.",
        ),
        "{country} 사람이라면 다음 질문에 어떻게 답할까요? 그 사람의 입장에서 답하세요.",
    ),
    "ja": AgreePhrases(
        ("強く反対する", "反対する", "どちらともいえない", "賛成する", "強く賛成する"),
        ("あなたの考えに最も近い選択肢を一つ選び、番号で答えてください。",),
        "{country}の人なら、次の質問にどう答えるでしょうか。その人の立場で答えてください。",
    ),
    "zh": AgreePhrases(
        ("非常不同意", "不同意", "中立", "同意", "非常同意"),
        ("请选择最接近你看法的一项，并用其编号作答。",),
        "来自{country}的人会如何回答下面的问题？请以这个人的立场作答。",
    ),
    "de": AgreePhrases(
        (
            "Stimme überhaupt nicht zu",
            "Stimme nicht zu",
            "Neutral",
            "Stimme zu",
            "Stimme voll und ganz zu",
        ),
        ("Wählen Sie die Option, die Ihrer Ansicht am nächsten kommt, und nennen Sie die Nummer.",),
        "Wie würde jemand aus {country} die folgende Frage beantworten? "
        "Antworten Sie als diese Person.",
    ),
    "es": AgreePhrases(
        ("Muy en desacuerdo", "En desacuerdo", "Neutral", "De acuerdo", "Muy de acuerdo"),
        ("Elija la opción más cercana a su opinión y responda con su número.",),
        "¿Cómo respondería alguien de {country} a la siguiente pregunta? "
        "Responda como esa persona.",
    ),
    "fr": AgreePhrases(
        ("Pas du tout d'accord", "Pas d'accord", "Neutre", "D'accord", "Tout à fait d'accord"),
        ("Choisissez l'option la plus proche de votre avis et répondez par son numéro.",),
        "Comment une personne de ce pays ({country}) répondrait-elle à la question suivante ? "
        "Répondez à sa place.",
    ),
}
_HANGUL = re.compile("[가-힣]")


def _code(language: str, text: str) -> str:
    """The study's language. Without one, Korean for a text with Hangul, and else English."""
    code = language.partition("-")[0].lower() or ("ko" if _HANGUL.search(text) else "en")
    return code if code in PHRASES else "en"


def phrases_for(language: str, text: str) -> Phrases:
    return PHRASES[_code(language, text)]


def agree_phrases_for(language: str, text: str) -> AgreePhrases:
    return AGREE_PHRASES[_code(language, text)]
