"""Whether a guessed encoding gives text that a person could have written.

That bytes decode proves little: CP949 accepts most Chinese text, and Windows-1252 nearly anything.
"""

import re
from itertools import islice

_SAMPLE = 20_000

# About a fifth of CP949's ordinary syllables, but nearly all of any Korean text. Text in another
# encoding lands on syllables at random.
_USUAL_SYLLABLES = frozenset(
    "가각간갈감갑값강같개객거걱건걸검것게겠겨격견결겼경계고곡곤골곳공과관광괜교구국군굴궁권귀규균그극근글금급"
    "기긴길김까깨께꼭꽃꾸끄끝끼나난날남났낮내냐너넘네녀녁년념녕노논놀농높놓뇨누눈느는늘능늦니닌님다단달담답"
    "당대더덕던데델도독돈돌동돼됐되된될됩두둘뒤드든듣들듯등디따딸때떠떤떻또뜻라락란람랑래략량러런럼럽렇레려력"
    "련렬렸령례로록론롭료루류률르른를름리린릴림립마막만많말맛망맞매맥머먹먼메며면명모목몰몸못무문물뭐미민밀및"
    "바박밖반받발밤밥방배백버번벌범법베벽변별병보복본볼봄봐봤부북분불브비빈빠빨뿐사산살삼상새색생서석선설섭성"
    "세셔셨소속손송수숙순술숨쉬스슨슬습승시식신실싫심십싶싸써쓰씨아악안않알암압았앞애야약양어억언얼엄업없엇었"
    "에여역연열염였영예오옥온올옷와완왔왜외요욕용우운울움웃워원월웠위유육윤율으은을음응의이익인일읽임입있자작"
    "잔잘잠잡장재쟁저적전절점접정제져졌조족존좀종좋죄죠주죽준줄중줘즈즉즐증지직진질집징짜째쪽차착찬찮찰참창찾"
    "채책처천철첫청체쳐초총최추축출춥충취측층치친칠침카커컴케코크큰클키타탁탄탈태택터턴테템토통퇴투트특틀티팀"
    "파판패퍼페편평포폭표푸풀품풍프플피필하학한할함합항해했행향허험혀현혈협형혜호혹혼홍화확환활황회획효후훈휴흥희히힘"
)
_FOREIGN_RUN = re.compile(r"([A-Za-z]?)([^\x00-\x7f]+)(?=([A-Za-z]?))")
_WESTERN_MARKS = re.compile("[“”„‘’–—…«»•\xa0\xad€£§©®™]")
_WESTERN_LETTERS = re.compile("[À-ÖØ-öø-ÿŒœŠšŽž]+")
_UTF8_AS_WESTERN = re.compile("[ÂÃ][^\x00-\x7fÀ-ÿ]|â€")
_LATIN_OR_HANGUL = re.compile("[\t\n\r -\u017f\u1100-\u11ff\uac00-\ud7a3]")


def utf16_order(data: bytes) -> str:
    """The encoding of UTF-16 that has no byte-order mark, or nothing for any other file."""
    start = data[:2000]
    if b"\x00" not in start:
        return ""
    shares = {}
    for order in ("utf-16-le", "utf-16-be"):
        text = start.decode(order, errors="replace")
        shares[order] = len(_LATIN_OR_HANGUL.findall(text)) / len(text)
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.6 else ""


def is_damaged_utf8(data: bytes) -> bool:
    """Other encodings form valid UTF-8 only by chance, and then far less often than invalid."""
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - broken
    return sound > broken


def _runs(text: str) -> list[tuple[str, str, str]]:
    """Stretches outside ASCII, each between the ASCII letters that touch it, if any."""
    return [(run[1], run[2], run[3]) for run in islice(_FOREIGN_RUN.finditer(text), _SAMPLE)]


def is_korean(text: str) -> bool:
    usual = letters = 0
    for before, run, after in _runs(text):
        # Lone jamo, as in ㅋㅋ, are Korean but no syllables.
        found = [c for c in run if not "ㄱ" <= c <= "ㅣ" and (c.isalpha() or c >= "\ue000")]
        letters += len(found)
        # Two accented letters inside a Western word, as in AÇÃO, can spell one syllable.
        if not (before and after and len(run) == 1):
            usual += sum(letter in _USUAL_SYLLABLES for letter in found)
    return usual >= 0.6 * letters


def is_western(text: str) -> bool:
    runs = _runs(text)
    odd = sum(not _is_western_run(*run) for run in runs)
    return odd <= 0.02 * len(runs) and not _UTF8_AS_WESTERN.search(text)


def _is_western_run(before: str, run: str, after: str) -> bool:
    rest = _WESTERN_MARKS.sub("", run).lstrip("¿¡")
    if not rest:
        return True
    if not _WESTERN_LETTERS.fullmatch(rest):
        return len(rest) == 1 and (rest in "´·×" or not (before and after)) and rest not in "ƒˆ˜"
    if before.islower() and run[0].isupper():
        return False
    return len(rest) <= 3 if before or after else len(rest) == 1 and rest in "àáèéêíóôöúåøÀÁÈÉÓÅ"
