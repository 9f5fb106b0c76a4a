"""The headers that people give to each column, in English and in Korean.

A pattern is matched against a header in lower case, without its spaces and punctuation.
"""

from collections.abc import Mapping

from evaluation.models.answers import PROVENANCE

#: Each column's name, with a pattern for the other headers that mean it.
Columns = Mapping[str, str]

_UNIT = (
    "unit|unitid|id|key|questionid|itemid|문항|(문항|문제|질문)?(번호|아이디)|(문항|문제|질문)id"
)
_SYSTEM = "model|modelname|systemname|llm|(모델|시스템)(명|이름)?"
_ASSESSOR = (
    "(annotator|rater|judge|worker|evaluator|assessor)(id|name)?"
    "|(평가자|평정자|채점자|주석자)(명|이름|id|번호)?"
)
_RESPONDENT = f"{_ASSESSOR}|(respondent|participant)(id)?|prolificpid|(응답자|참여자)(id|번호)?"
_SETUP = "설정"
_TRIAL = "회차|시행"
_COMMENT = "comments|notes?|의견|메모|비고|코멘트"
_EXPECTED = "기대(값|평점|점수)"
_JUDGMENT = {"status": "상태", "comment": _COMMENT, "given_at": "평가시각", "seconds": "소요시간"}

RUBRIC_ITEM = "rubric_item"
_RUBRIC_ITEM = "rubricitemid|루브릭항목"

#: Which turn of a conversation is meant, in a row that gives the id of its first.
TURN: Columns = {"turn": "turn(no|number)|턴"}
#: The columns of a unit that may also stand beside an answer.
UNIT_CONTENT: Columns = {
    "category": "typeof.+|범주|분류|유형|카테고리",
    "history": "대화(기록|이력)",
    "follows": "이전문항",
    "context": "passage|paragraph|background|input|맥락|문맥|상황|지문",
    "statement": "utterance|발화문?",
    "question": "prompt|instruction|query|oeq|openquestion|(주관식|개방형)?(질문|문제)|프롬프트",
    "reference": "(reference|gold|ideal|oeq)answer|gold|ideal|(모범|참고|참조)(답안|답변)",
    "choice_question": "mcq|(객관식|선다형)(질문|문제)?",
    "options": "choices|선택지",
    "correct": "mcqanswer|correct(answer|option)|answerkey|정답(번호)?",
    "option_types": "mcqdetails|(보기|선택지)유형",
    "rationale": "풀이|해설",
    "role": "역할",
    "group": "그룹",
}
OPTION = r"(?:option|보기|선택지)(\d{1,3})"

# These mean options or a key only in some files, which `choice_columns` tells apart.
_OPTION_WORD = "option|opt|op|o|choice|answer|ans|ending|sol|보기|선택지|선지|답|"
LETTERED_OPTION = f"(?:{_OPTION_WORD})([a-z])"
NUMBERED_OPTION = rf"({_OPTION_WORD})(\d{{1,2}})번?"
OPTION_LIST = "endings|candidates|answer(choices|options)|보기|선지"
KEY_OR_REFERENCE = "answer|gold|correctanswer|정답|답"
KEY_OR_TAG = (
    "(gold|true|correct)?label|target|ans|groundtruth|gt|(true|right|expected)answer"
    "|(answer|correct|gold)(index|idx|letter)"
)

# These tell a reply from a key, for `reply_column`.
KEY_OR_REPLY = "answer"
#: A data set may keep its own answers under these.
REFERENCE_OR_REPLY = "output|response|completion|modelanswer|답변"
PREDICTION = (
    ".*(pred|predict(ion|ed)?|generat(ion|ed)|hypothesis)"
    r"(answer|choice|output|response|text)?s?\d*|.*(예측|생성)(값|문|결과|답변)?"
)
LIKE_A_REPLY = (
    f"{PREDICTION}|gen|hyp|.*(resp|response|output|completion|reply|replies|result|guess"
    r"|(model|llm|gpt|ai|extracted|parsed)(answer|choice))s?(text|raw|\d+)?|.*(응답|출력|답변)"
)
#: What people work out from ratings, and put beside them.
STATISTIC = "mean|average|avg|median|sd|std|total|sum|평균|합계|총점"
#: Where a script writes why a call failed.
ERROR = "(api)?(error|err|exception)(message|msg)?|오류|에러"

UNITS: Columns = {"id": _UNIT, **UNIT_CONTENT, "expected": _EXPECTED}
ANSWERS: Columns = {
    "unit": _UNIT,
    "system": _SYSTEM,
    "text": (
        "(model)?(response|answer|output)|modeloutputs|completion|generation|generatedtext|reply"
        "|(모델)?(답변|응답|출력)"
    ),
    "setup": _SETUP,
    "trial": _TRIAL,
    "option_order": "보기순서",
    "outcome": "",
    "method": "",
    "expected": _EXPECTED,
    "explanation": "설명",
    "steps": "",
    "documents": "",
    "prompt_to_copy": "",
    **dict.fromkeys(PROVENANCE, ""),
    **UNIT_CONTENT,
}
RATINGS: Columns = {
    "unit": _UNIT,
    **TURN,
    "system": _SYSTEM,
    "assessor": _ASSESSOR,
    "value": "score|rating|grade|(is|criteria)?met|(평가)?점수|평점|값|충족(여부)?",
    "criterion": "criteria|dimension|aspect|measure|(평가)?기준|평가항목",
    RUBRIC_ITEM: _RUBRIC_ITEM,
    "setup": _SETUP,
    "trial": _TRIAL,
    **_JUDGMENT,
    "item": "",
    "position": "",
    "sitting": "",
    "wording_number": "",
}
RUBRICS: Columns = {
    "unit": f"{_UNIT}|promptid",
    RUBRIC_ITEM: f"{_RUBRIC_ITEM}|item|항목(번호|id)",
    "text": "(rubric)?itemtext|description|(항목)?내용",
    "points": "point|weight|score|배점|점수|가중치",
    "criterion": "",
}
SPANS: Columns = {
    **{name: RATINGS[name] for name in ("unit", "turn", "system", "assessor")},
    "start": "(span|error|char)?(start|begin)(offset|index|idx|char|pos|i)?|시작(위치)?",
    "end": "(span|error|char)?(end|stop)(offset|index|idx|char|pos|i)?|끝(위치)?",
    "label": "(error)?(category|type|label)|(오류)?(유형|범주)|레이블|라벨",
    "severity": "errorseverity|심각도",
    "text": "(span|marked|error)text|span|구간",
    **{name: RATINGS[name] for name in ("criterion", "setup", "trial", *_JUDGMENT)},
    **dict.fromkeys(("rating_comment", "item", "position", "sitting", "wording_number"), ""),
}
PREFERENCES: Columns = {
    "unit": _UNIT,
    **TURN,
    "system_a": "(model|모델|시스템)[a1]|system1",
    "system_b": "(model|모델|시스템)[b2]|system2",
    "assessor": _ASSESSOR,
    "winner": "preference|preferred|choice|vote|승자|선호|선택",
    "setup": _SETUP,
    "trial_a": f"({_TRIAL})a",
    "trial_b": f"({_TRIAL})b",
    "left": "왼쪽",
    **_JUDGMENT,
    "wording_number": "",
}
_JUDGE = f"assessor|{_ASSESSOR}|(llm|ai|model)(asa?)?judge|judge(model|llm)|grader|심사모델"
REASON = "reason(ing|s)?|rationale|explanation|justification|feedback|critique|이유|근거"
_OF_A_JUDGE = {"status": _JUDGMENT["status"], "reason": f"{REASON}|comment|{_COMMENT}"}
JUDGE_RATINGS: Columns = {
    **{name: RATINGS[name] for name in ("unit", "turn", "system")},
    "judge": _JUDGE,
    **{name: RATINGS[name] for name in ("value", "criterion", RUBRIC_ITEM, "setup", "trial")},
    **_OF_A_JUDGE,
}
JUDGE_PREFERENCES: Columns = {
    **{name: PREFERENCES[name] for name in ("unit", "turn", "system_a", "system_b")},
    "judge": _JUDGE,
    **{name: PREFERENCES[name] for name in ("winner", "setup", "trial_a", "trial_b", "left")},
    **_OF_A_JUDGE,
}
JUDGE_VERSIONS: Columns = dict.fromkeys(
    ("judge", "version", "current", "model", "parameters", "instructions"), ""
)
RESPONDENTS: Columns = {
    "assessor": f"{_RESPONDENT}|name|이름|성명",
    "excluded": "제외(사유|여부)?",
    "lead": "책임자",
}
SETTLEMENTS: Columns = {
    **{n: RATINGS[n] for n in ("unit", "turn", "system", "criterion", "setup", "trial", "comment")},
    "value": f"{RATINGS['value']}|확정(평점|점수)",
    RUBRIC_ITEM: _RUBRIC_ITEM,
    "lead": "책임자",
}
ERROR_TAGS: Columns = {
    **{name: RATINGS[name] for name in ("unit", "turn", "system", "setup", "trial")},
    "error_type": "error|tag|오류(유형)?",
}
OPINIONS: Columns = {
    "unit": f"{_UNIT}|question",
    "assessor": _RESPONDENT,
    "value": "opinion|response|answer|agreement|score|rating|응답|답변|동의(정도)?|점수|값",
    "understood": "understanding|이해(도|정도)",
    **{name: _JUDGMENT[name] for name in ("given_at", "seconds")},
    "wording_number": "",
}
POPULATION: Columns = {
    "attribute": "variable|dimension|속성|변수|구분",
    "level": "group|category|value|수준|집단|범주",
    "share": "(population)?(proportion|percent(age)?|share)|(인구)?(비율|비중)|구성비",
}
_POINTS = ("stronglydisagree", "disagree", "neutral", "agree", "stronglyagree")
DISTRIBUTIONS: Columns = {
    "unit": f"{_UNIT}|question",
    **{f"share_{n}": f"{words}|(p|비율)?{n}" for n, words in enumerate(_POINTS, start=1)},
    "weighting": "가중(치|방식)?",
}

#: The fixed words that cells may hold, in Korean.
WORDS = {
    "본문항": "test",
    "연습": "practice",
    "점검": "check",
    "예시": "example",
    "초안": "draft",
    "반려": "rejected",
    "평가함": "rated",
    "판단불가": "cannot_judge",
    "무승부": "tie",
    "비슷함": "tie",
    "비슷하다": "tie",
    "둘다나쁨": "both_bad",
    "둘다나쁘다": "both_bad",
    "예": "yes",
    "네": "yes",
    "아니요": "no",
    "아니오": "no",
    "없음": "no",
}
