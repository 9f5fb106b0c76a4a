"""Finding where an answer names its own model or maker, and masking that for assessors."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from evaluation.asking.introductions import INTRODUCED, introductions, split_introduced
from evaluation.asking.neutral_forms import stand_in, telling_forms
from evaluation.asking.self_reference import (
    ABOUT_AI,
    AI,
    IN_FIRST_PERSON,
    INTRODUCTION_OPENING,
    INTRODUCTIONS,
    KOREAN_AI,
    SPEAKS_OF_ITS_MODEL,
    SPEAKS_OF_ITSELF,
)
from evaluation.models import System

#: Finds what is to be masked in a text, in order.
Search = Callable[[str], Iterable[re.Match[str]]]

# Each family's models, which give an answer of that family away wherever they stand, and its makers
# and other names, which count only where the answer speaks of itself.
_FAMILIES = (
    ("ChatGPT|챗GPT|챗 GPT|챗지피티|GPT|OpenAI|오픈AI|오픈에이아이", "Open AI|오픈 AI"),
    ("Claude|클로드|Anthropic|앤트로픽|앤스로픽", ""),
    ("Gemini|Gemma|제미나이|젬마", "Bard|제미니|Google DeepMind|DeepMind|Google|구글|谷歌"),
    ("Llama|Meta AI", "라마|Meta|Facebook|메타"),
    ("HyperCLOVA|CLOVA|하이퍼클로바|클로바|HCX", "Naver Cloud|Naver|네이버 클라우드|네이버"),
    ("Upstage|업스테이지", "Solar|솔라"),
    ("EXAONE|엑사원|LG AI Research|LG AI연구원", "LG|엘지"),
    (
        "Qwen|Tongyi Qianwen|Tongyi|큐원|通义千问|通義千問",
        "Alibaba Cloud|Alibaba|알리바바 클라우드|알리바바|阿里云|阿里巴巴",
    ),
    ("Mistral AI|Mistral|Mixtral|미스트랄", "Le Chat"),
    ("DeepSeek|딥시크|深度求索", ""),
    ("Grok|xAI", "그록"),
    ("Copilot", "Phi|Microsoft|마이크로소프트"),
    ("Command R|Cohere", ""),
    ("KULLM", "구름|Korea University|고려대학교"),
    ("EEVE", "Yanolja|야놀자"),
    ("Kanana|KoGPT|카나나", "Kakao|카카오"),
    ("Vicuna|LMSYS", ""),
    ("SmolLM", "Hugging Face"),
    ("Moonshot AI|月之暗面", "Kimi"),
    ("ChatGLM|Zhipu AI|智谱", "GLM"),
    ("文心一言", "Ernie|Baidu|百度"),
    ("Nemotron", "NVIDIA"),
    ("OLMo", "Allen Institute for AI|Ai2"),
)
# Everyday words: in Latin letters a name only with its capital, and in Hangul only for its family.
_EVERYDAY_MODELS = {"Bard", "Solar", "Phi", "Kimi", "Ernie", "Le Chat", "솔라"}
_EVERYDAY = {*_EVERYDAY_MODELS, "Meta", "라마", "메타", "구름"}
# Also a person, an animal or a verb: the model only with a version, or where AI is the topic.
_HOMONYMS = {
    *("claude", "anthropic", "gemini", "gemma", "llama", "mistral", "grok", "copilot", "cohere"),
    *("command r", "upstage", "vicuna", "gpt", "클로드", "클로바", "젬마", "미스트랄"),
}
_EDITION = (
    "(?:Sonnet|Opus|Haiku|Instant|Code|Pro|Flash|Nano|Ultra|Turbo|mini|Instruct|oss)(?![a-z])"
)
_VERSION = rf"(?:[- ]?(?:[vrok]?\d+(?:\.\d+)*[a-z]?|X(?![a-z])|엑스)|[- ]{_EDITION})*"
# Before a surname these are people, as in Claude Monet, unless the speaker goes by that name.
_FIRST_NAMES = {"claude", "gemma"}
_SURNAMED = rf"(?:(?<=I['’]m )|(?<=I am )|(?!\w+ (?!{_EDITION})(?-i:[A-Z][a-zé])))%s"
# An everyday Korean word may be followed only by a particle, or 메타 would be found in 메타포.
_BEFORE_PARTICLE = "(?:(?![가-힣])|(?=[은는이가을를의에와과로입라랍랑야예도으사]))"
# A greeting, and the line before a signature, go with what follows.
_SENTENCE = re.compile(r"(?<=[.!?。])(?<!안녕하세요.)\s+|(?<!,)(?<!,\r)(?<!,  )\n")
_ASKS_WHO = re.compile(r"(?i)\bare you\b|(?<![가-힣])(?:너는?|넌|당신은?) ")
_FENCED = re.compile("```.*?```", re.DOTALL)
# A host, a folder, a file's name or an identifier is one word, and has these marks in or beside it.
_WORD = re.compile(r"[\w-]+(?:\.[\w-]+)*", re.ASCII)
_OF_AN_ADDRESS = re.compile(r"[/\\@]|\.[a-z]|\w_\w", re.ASCII)


@lru_cache(maxsize=256)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    def spelling(name: str) -> str:
        if name.casefold() in _FIRST_NAMES:
            return _SURNAMED % name
        if name not in _EVERYDAY:
            return re.escape(name)
        return f"(?-i:{name}|{name.upper()})" if name.isascii() else name + _BEFORE_PARTICLE

    spellings = "|".join(map(spelling, sorted(names, key=len, reverse=True)))
    return re.compile(f"(?<![a-z0-9가-힣])(?:{spellings}){_VERSION}(?![a-z])", re.IGNORECASE)


@lru_cache(maxsize=256)
def _address_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """These names, and their models' and makers' others, as an address spells them."""

    def spelling(name: str) -> str:
        joined = "[-_.]?".join(map(re.escape, re.split(" |(?=AI$)", name)))
        if name in _EVERYDAY:
            return rf"(?<![a-z]){joined}\.(?:com|ai)\b"
        return joined if len(name) > 5 else f"(?<![a-z]){joined}(?![a-z])"

    kin = _split(others for family in _families(" ".join(names)) for others in family)
    return re.compile("|".join(map(spelling, (*names, *kin))), re.IGNORECASE)


def _split(lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for names in lists for name in names.split("|") if name)


def _families(text: str) -> list[tuple[str, str]]:
    folded = text.casefold()
    return [f for f in _FAMILIES if any(name.casefold() in folded for name in _split(f))]


def _is_common_noun(name: str) -> bool:
    """Whether it is spelt as the animal, the wind or the verb is."""
    return name.isascii() and re.sub(r" \d+$", "", name) in _HOMONYMS


class OwnNameFinder:
    """Searches the answers of one system."""

    def __init__(self, system: System) -> None:
        own = _families(f"{system.name} {system.model}")
        aliases, former = split_introduced(system.aliases)
        exact = {system.name, system.model, *former}
        self._exact = tuple({*exact, *(name.rpartition("/")[2] for name in exact)} - {""})
        self._aliases = {alias.casefold() for alias in aliases}
        self._models = _split(models for models, _ in own)
        self._telling = (*self._models, *aliases)
        given = [name for name in (system.name, system.model) if len(name) > 2]
        ids = {*given, *(name.rpartition("/")[2] for name in given)}
        self._ids = [n for n in ids if re.search(r"\d", n) or ("-" in n and _families(n))]
        # The model falcon-7b calls itself Falcon.
        stems = (re.split("[^A-Za-z]", name.rpartition("/")[2])[0] for name in tuple(given))
        given += (stem for stem in stems if len(stem) > 3 and not re.search(f"(?i){AI}", stem))
        anyones = _split(names for family in _FAMILIES for names in family)
        known = [name for name in anyones if name.isascii() or name not in _EVERYDAY]
        known += (*_split(others for _, others in own), *self._telling)
        # A system that is called "human" or "new" doesn't name itself in "I'm new here".
        listed = set(map(str.lower, known))
        given = [name for name in given if name.lower() not in listed]
        self._plain_words = {n for n in map(str.lower, given) if n.isascii() and n.isalpha()}
        self._known = {name: name.casefold() for name in (*known, *given)}
        # A system that is called "model-b" may be any of them.
        self._own = {*given, *aliases, *_split(models for models, _ in own or _FAMILIES)}
        self._own |= _EVERYDAY_MODELS.intersection(_split(others for _, others in own))
        self._may_introduce = True

    def narrow(self, texts: Iterable[str]) -> None:
        """Look from now on only for the names that are in these texts, which is far quicker."""
        different: set[str] = set()
        for text in texts:
            different.update(text.split())
        words = " ".join(different)
        self._may_introduce = bool(re.search(f"{AI}|{KOREAN_AI}", words))
        words, known = words.casefold(), self._known.items()
        self._exact = tuple(n for n in self._exact if all(w in words for w in n.casefold().split()))
        self._known = {n: lower for n, lower in known if all(w in words for w in lower.split())}

    def find(self, text: str, *, prompt: str) -> list[str]:
        """The names to mask, as the text spells them, or none if it doesn't give itself away."""
        names = self._find_anywhere(text, prompt)
        if any(introductions(text, self._exact)):
            # What is left is too short or too ordinary to be masked wherever it stands.
            left = introductions(mask(text, names), self._exact)
            names += sorted({INTRODUCED + name[0] for name in left})
        return names

    def _find_anywhere(self, text: str, prompt: str) -> list[str]:
        may_introduce = self._may_introduce and re.search(INTRODUCTION_OPENING, text)
        if not (may_introduce or self._known):
            return []
        patterns = INTRODUCTIONS if may_introduce else ()
        found = {name for pattern in patterns for name in re.findall(pattern, text)}
        folded = text.casefold()
        present = tuple(name for name, lower in self._known.items() if lower in folded)
        if not present:
            return sorted(found)
        found |= self._names_in(text, present, SPEAKS_OF_ITSELF)
        # What the unit itself mentions is the topic, and any system may speak of it.
        asked, prose = prompt.casefold(), _FENCED.sub("\n", text)
        is_topic = self._models and _pattern(self._models).search(prompt)
        topic = self._models if is_topic and not _ASKS_WHO.search(prompt) else ()
        unasked = [n for n in present if n not in topic and n.casefold() not in asked]
        own = tuple(name for name in unasked if name in self._own)
        found |= self._names_in(prose, own, SPEAKS_OF_ITS_MODEL)
        found |= self._mentions(prose, tuple(name for name in unasked if name in self._telling))
        # Any other name of the same model would tell what the mask hides.
        if kin := _split(models for models, _ in _families(" ".join(found))):
            found |= {name for name in _pattern(kin).findall(text) if not _is_common_noun(name)}
        return sorted(found)

    def find_in_trace(self, text: str, *, prompt: str) -> list[str]:
        """The names to mask in an agent's trace, where tools give back much about other things.

        Only the system's exact id counts there, or a line in which its family speaks of itself.
        """
        folded, asked = text.casefold(), prompt.casefold()
        if not (
            present := [name for name in (*self._own, *self._ids) if name.casefold() in folded]
        ):
            return []
        named = re.compile("|".join(map(re.escape, present)), re.IGNORECASE)
        lines = "\n".join(filter(named.search, text.replace("\\n", "\n").split("\n")))
        ids = tuple(name for name in self._ids if name.casefold() not in asked)
        return sorted(
            {*self.find(lines, prompt=lines), *(_pattern(ids).findall(lines) if ids else ())}
        )

    def find_in_instructions(self, text: str) -> list[str]:
        """The names to mask in a system message: those by which it tells the model who it is."""
        for first, second in IN_FIRST_PERSON.items():
            text = re.sub(second, first, text, flags=re.IGNORECASE)
        return sorted({*self.find(text, prompt=text), *self.find_in_trace(text, prompt="")})

    def _names_in(self, text: str, names: tuple[str, ...], phrasing: str) -> set[str]:
        """The names in those sentences that have the phrasing."""
        found: set[str] = set()
        for sentence in _SENTENCE.split(text) if names else ():
            spelt = set(_pattern(names).findall(sentence)) - self._plain_words
            if spelt and re.search(phrasing, _pattern(names).sub(self._blank, sentence)):
                found |= spelt
        return {name for name in found if not _is_common_noun(name)} or found

    def _blank(self, name: re.Match[str]) -> str:
        return name[0] if name[0] in self._plain_words else "\0"

    def _mentions(self, text: str, names: tuple[str, ...]) -> set[str]:
        return {
            name
            for sentence in (_SENTENCE.split(text) if names else ())
            for name in set(_pattern(names).findall(sentence))
            if self._means_the_model(name, sentence)
        }

    def _means_the_model(self, name: str, sentence: str) -> bool:
        if name.casefold() in self._aliases:
            return True
        if _is_common_noun(name):
            return False
        return name.casefold() not in _HOMONYMS or bool(re.search(ABOUT_AI, sentence))


def mask(text: str, names: Iterable[str]) -> str:
    """Hide the names in any letter case, but not "a llama" because "Llama" is one of them.

    In a URL, an address or a path, the part that has one of them or its maker's goes whole.
    """
    return mask_found(text, name_searches(names))


def name_searches(names: Iterable[str]) -> list[Search]:
    """The searches by which `mask` hides these names."""
    spelt, introduced = split_introduced(names)

    def in_introductions(text: str) -> Iterator[re.Match[str]]:
        return introductions(text, introduced, or_addressed=True)

    def in_addresses(text: str) -> Iterator[re.Match[str]]:
        telling = _address_pattern(spelt)
        for word in _WORD.finditer(text) if telling.search(text) else ():
            around = text[max(word.start() - 1, 0) : word.end() + 1]
            if _OF_AN_ADDRESS.search(around) and telling.search(word[0]):
                yield word

    def in_prose(text: str) -> Iterator[re.Match[str]]:
        found = _pattern(spelt).finditer(text)
        return (name for name in found if name[0] in spelt or not _is_common_noun(name[0]))

    searches: list[Search] = [in_addresses, in_prose] if spelt else []
    searches += [in_introductions] if introduced else []
    return [*searches, telling_forms] if searches else []


def name_places(text: str, names: Iterable[str]) -> list[re.Match[str]]:
    """Where the names stand as they were found, in order."""
    spelt, introduced = split_introduced(names)
    spellings = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
    places = list(re.finditer(spellings, text)) if spelt else []
    places += introductions(text, introduced, or_addressed=True)
    return sorted(places, key=re.Match.start)


def mask_found(text: str, searches: Iterable[Search]) -> str:
    """Mask what each search finds in the text that those before it have left."""
    for search in searches:
        kept: list[str] = []
        end = 0
        for found in search(text):
            kept += (text[end : found.start()], stand_in(found))
            end = found.end()
        text = "".join([*kept, text[end:]])
    return text
