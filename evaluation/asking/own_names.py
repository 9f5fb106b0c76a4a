"""Finding where an answer names its own model or maker, and masking that for assessors."""

import re
from collections.abc import Iterable
from functools import lru_cache

from evaluation.models import System

MASK = "[…]"

# Each family's models, which give an answer of that family away wherever they stand, and its makers
# and other names, which count only where the answer speaks of itself.
_FAMILIES = (
    ("ChatGPT|챗GPT|챗 GPT|챗지피티|GPT|OpenAI|오픈AI|오픈에이아이", "Open AI|오픈 AI"),
    ("Claude|클로드|Anthropic|앤트로픽|앤스로픽", ""),
    ("Gemini|Gemma|제미나이|젬마", "Bard|제미니|Google DeepMind|DeepMind|Google|구글"),
    ("Llama|Meta AI", "라마|Meta|Facebook|메타"),
    ("HyperCLOVA|CLOVA|하이퍼클로바|클로바|HCX", "Naver Cloud|Naver|네이버 클라우드|네이버"),
    ("Upstage|업스테이지", "Solar|솔라"),
    ("EXAONE|엑사원|LG AI Research|LG AI연구원", "LG|엘지"),
    (
        "Qwen|Tongyi Qianwen|Tongyi|큐원|通义千问",
        "Alibaba Cloud|Alibaba|알리바바 클라우드|알리바바",
    ),
    ("Mistral AI|Mistral|Mixtral|미스트랄", ""),
    ("DeepSeek|딥시크", ""),
    ("Grok|xAI", "그록"),
    ("Copilot", "Phi|Microsoft|마이크로소프트"),
    ("Command R|Cohere", ""),
    ("KULLM", "구름|Korea University|고려대학교"),
    ("EEVE", "Yanolja|야놀자"),
    ("Kanana|KoGPT|카나나", "Kakao|카카오"),
    ("Vicuna|LMSYS", ""),
    ("SmolLM", "Hugging Face"),
    ("Moonshot AI|ChatGLM|Zhipu AI", "Kimi|GLM|Ernie|Baidu"),
)
# Everyday words: in Latin letters a name only with its capital, and in Hangul only for its family.
_EVERYDAY = {"Bard", "Meta", "Solar", "Phi", "Kimi", "Ernie", "라마", "메타", "솔라", "구름"}
# Also a person, an animal or a verb: the model only with a version, or where AI is the topic.
_HOMONYMS = {
    *("claude", "anthropic", "gemini", "gemma", "llama", "mistral", "grok", "copilot", "cohere"),
    *("command r", "upstage", "vicuna", "gpt", "클로드", "클로바", "젬마", "미스트랄"),
}
_VERSION = (
    r"(?:[- ]?(?:\d+(?:\.\d+)*[a-z]?|X(?![a-z])|엑스)"
    r"|[- ](?:Sonnet|Opus|Haiku|Pro|Flash|Turbo|mini|Instruct)(?![a-z]))*"
)
# An everyday Korean word may be followed only by a particle, or 메타 would be found in 메타포.
_BEFORE_PARTICLE = "(?:(?![가-힣])|(?=[은는이가을를의에와과로입라랍랑야예도으사]))"

_AI = r"(?:\bAI\b|model|assistant|chatbot|\bLLM)"
_MADE = "(?:made|created|developed|trained|built|designed)"
# Not a business model, nor an assistant at Google.
_SURELY_AI = (
    r"(?:\bAI\b|language\ model|chatbot|\bLLM"
    rf"|(?:model|assistant),?\ (?:{_MADE}|from|called|named))"
)
_KOREAN_AI = "(?:AI|인공지능|모델|어시스턴트|챗봇|비서)"
_KOREAN_I = r"(?<![가-힣])(?:저는|나는|난|나|전|저를|저희는|제가|(?:제|저의|내)\s이름은)\s"
# Matched against a sentence in which each name has been replaced by a NUL. It is compiled at
# its first use, since that would slow every command's start.
_SPEAKS_OF_ITSELF = rf"""(?ix)
    \b(?:I\ am|I['’]m|my\ name\ is|call\ me)\ (?:called\ |named\ |based\ on\ )?[\W_]{{0,3}}\0
    | (?<!such\ )(?<!known\ )(?<!well\ )\bas\ \W{{0,3}}\0(?:['’]s\ [\w ]{{0,30}}{_AI})?\W{{0,3}}
        (?:,\ (?:I|an?|my)\b|\ I\b|\.\.\.|…)
    | ^\W*as\ \0\W{{0,3}}(?:,|$)
    | \b(?:I\ am|I['’]m)\ (?:an?|the|just\ an?)
        \ (?:.{{0,40}}{_SURELY_AI}.{{0,60}}\0|\0.{{0,30}}{_AI})
    | (?<!such\ )\bas\ an?\ (?:[^,]{{0,40}}{_SURELY_AI}[^,]{{0,60}}\0|\0[^,]{{0,30}}{_AI})
    | (?:^|[,—-]|\bit['’]s)\W{{0,3}}\0\W{{0,2}}\ here\b
    | ^this\ is\ \0, | \0['’]s\ .{{0,20}}(?:polic|guideline).{{0,40}}\bme\b
    | \bI(?:\ was|\ am|['’]m|\ have\ been)\ {_MADE}.{{0,40}}\0
    | \bmy\ (?:creator|maker|developer).{{0,20}}\0 | \0\ (?:has\ )?{_MADE}\ me\b
    | {_KOREAN_I}(?:.{{0,60}}\0.{{0,60}}{_KOREAN_AI}|.{{0,60}}{_KOREAN_AI}.{{0,30}}\0|\W*\0의\W*$)
    | {_KOREAN_I}.{{0,60}}\0[^가-힣]{{0,12}}
        (?:입니다|이?랍니다|이?라고\ (?:합|해|불)|이에요|예요|이?야\b
        | (?:에서|에\ 의해|이|가)\ (?:만들|개발[했되됐하]|훈련))
    | \0(?:으로서|로서)(?!는) | \0.{{0,40}}{_KOREAN_AI}(?:으로서|로서|인\ 저)
    # Korean usually drops the "I".
    | ^\W*\0(?:에서|이|가|의)\s.{{0,40}}{_KOREAN_AI}(?:입니다|이?라|이에요|예요|인\ \0입니다)
    | (?:我是|私は).{{0,30}}\0"""
# Introductions that give away a name which is on no list.
_PROPER = r"([A-Z][\w.-]*\w(?: [A-Z0-9][\w.-]*\b){0,2})"
_INTRODUCTIONS = [
    re.compile(rf"(?:I am|I['’]m|[Mm]y name is) {_PROPER}, (?:an?|the|your) [\w -]{{0,30}}{_AI}"),
    re.compile(rf"(?:I am|I['’]m|As an?) [^.\n]{{0,60}}{_AI} {_MADE} by {_PROPER}"),
    re.compile(rf"저는 (\w+?)(?:에서|가|이) (?:만든|개발한) [^.\n]{{0,30}}{_KOREAN_AI}"),
]
#: Each of those needs one of these, and looking for them first is far quicker.
_OPENING = re.compile("I am |I'm |I’m |My name is |my name is |As a|저는 ")
_SENTENCE = re.compile(r"(?<=[.!?。])\s+|\n")


@lru_cache(maxsize=256)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    def spelling(name: str) -> str:
        if name not in _EVERYDAY:
            return re.escape(name)
        return f"(?-i:{name}|{name.upper()})" if name.isascii() else name + _BEFORE_PARTICLE

    spellings = "|".join(map(spelling, sorted(names, key=len, reverse=True)))
    return re.compile(f"(?<![a-z0-9가-힣])(?:{spellings}){_VERSION}(?![a-z])", re.IGNORECASE)


def _split(lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for names in lists for name in names.split("|") if name)


class Finder:
    """Searches the answers of one system."""

    def __init__(self, system: System) -> None:
        ids = f"{system.name} {system.model}".casefold()
        own = [f for f in _FAMILIES if any(name.casefold() in ids for name in _split(f))]
        self._aliases = {alias.casefold() for alias in system.aliases}
        self._telling = (*_split(models for models, _ in own), *system.aliases)
        given = tuple(name for name in (system.name, system.model) if len(name) > 2)
        anyones = _split(names for family in _FAMILIES for names in family)
        known = [name for name in anyones if name.isascii() or name not in _EVERYDAY]
        known += (*_split(others for _, others in own), *given, *self._telling)
        self._known = {name: name.casefold() for name in known}
        # A system that is called "human" or "new" doesn't name itself in "I'm new here".
        self._plain_words = {n for n in map(str.lower, given) if n.isascii() and n.isalpha()}
        self._plain_words -= {name.lower() for name in (*anyones, *self._telling)}
        self._may_introduce = True

    def narrow(self, texts: Iterable[str]) -> None:
        """Look from now on only for the names that are in these texts, which is far quicker."""
        different: set[str] = set()
        for text in texts:
            different.update(text.split())
        words = " ".join(different)
        self._may_introduce = bool(re.search(f"{_AI}|{_KOREAN_AI}", words))
        words, known = words.casefold(), self._known.items()
        self._known = {n: lower for n, lower in known if all(w in words for w in lower.split())}

    def find(self, text: str, *, prompt: str) -> list[str]:
        """The names to mask, as the text spells them, or none if it doesn't give itself away."""
        patterns = _INTRODUCTIONS if self._may_introduce and _OPENING.search(text) else ()
        if not (patterns or self._known):
            return []
        introduced = {name for pattern in patterns for name in pattern.findall(text)}
        folded = text.casefold()
        present = tuple(name for name, lower in self._known.items() if lower in folded)
        if not present:
            return sorted(introduced)
        names = _pattern(present)
        sentences = _SENTENCE.split(text)
        own = {
            name
            for sentence in sentences
            if re.search(_SPEAKS_OF_ITSELF, names.sub("\0", sentence))
            for name in names.findall(sentence)
            if name not in self._plain_words
        }
        if telling := tuple(name for name in self._telling if name in present):
            # What the unit itself mentions is the topic, and any system may repeat it.
            asked = prompt.casefold()
            own |= {
                name
                for sentence in sentences
                for name in set(_pattern(telling).findall(sentence))
                if name.casefold() not in asked and self._means_the_model(name, sentence)
            }
        return sorted(own | introduced)

    def _means_the_model(self, name: str, sentence: str) -> bool:
        if name.casefold() not in _HOMONYMS - self._aliases:
            return True
        return bool(re.search(f"{_SURELY_AI}|인공지능|언어 ?모델|챗봇|AI", sentence))


def mask(text: str, names: Iterable[str]) -> str:
    spelt = tuple(sorted(names))
    return _pattern(spelt).sub(MASK, text) if spelt else text
