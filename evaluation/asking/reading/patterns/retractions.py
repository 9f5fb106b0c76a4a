"""The wording with which a reply changes course after a verdict."""

from evaluation.asking.reading.patterns.words import BAD, GOOD, LITERAL, REALLY, THING, any_of

SENTENCE_START = r"(?:^|[\n.!?] ?|\bbut |\boh,? |- )"
SECOND_THOUGHT = (
    rf"{SENTENCE_START}(?:(?:no )?wait(?! for| until)|hold on|oops|correction"
    r"|(?:actually|no|hmm+|sorry|죄송합니다|아니요?),)"
    r"|\b(?:on (?:reflection|second thought|closer|re-?reading)|(?:me|I"
    r"|let's) (?:reconsider|rethink)"
    r"|reconsidering"
    r"|I was wrong|(?:my|was a) mistake|scratch that|(?:chang|revis)\w+ my)"
    r"|다시 (?:생각해 ?보|보니|읽어 ?보니|살펴보니)|정정(?:합니|하[겠자면]|:)"
    r"|수정(?:하겠|합니다)|잠깐(?:만요?)?[,.!]|잘못 (?:적|눌|썼|봤|보았|읽었)|잠시만[,.!요]"
    r"|제가 (?:착각|잘못|실수)|오타|(?<!\w)(?:앗|아차)[,.! ]|(?<![가-힣] )(?<!\w)아니다[,.!]"
    r"|아,? 아니|(?<!\w)수정 ?[:)]|(?<!\w)아,? ?(?:참|맞다)[,.!]"
    r"|(?:빠뜨렸|빼먹었|깜빡했|놓쳤|잘못했)(?:네요|군요)|\bI (?:forgot|overlooked|miscounted)\b"
    r"|(?:답을|으?로) (?:바꾸|바꿉|바꿀|변경|고치|고칩)"
    r"|\b(?:(?:edit|update|correction|erratum) ?\d?[:)]|(?:revised|corrected|updated) answer"
    r"|I meant|I misread|I misspoke|typo|make that §|my bad|I take (?:that|it) back|never mind)"
)

# These unsettle a verdict before them, and a correction lets a later verdict replace it.
RETRACTION = any_of(SECOND_THOUGHT)
CORRECTION = any_of(
    SECOND_THOUGHT,
    rf"{SENTENCE_START}(?:actually|sorry|I mean)\b|, (?:no|sorry|I mean|아니),? §",
    r"다시 검토",
)
DISOWNED = any_of(
    rf"\b(?:that|this)(?:'s| is| was| seems) (?:{BAD}|too literal|(?:only|merely) what)",
    r"(?:이는|이것은|이건) (?:오답|정답이 아|틀)",
)

# Matched straight after a mention. The words that follow it call it the literal sense, or turn
# from it to the real one.
NEXT = r"[^.\n]{0,30}?[.,\n(-][ \n]{0,3}"
THAT = r"(?:(?:this|that|it|which)\b|이것|이건|이는|이게|그것|그건|이 (?:보기|선택지|해석))"
BUT = r"(?:(?:but|however|yet|though)\b|하지만|그러나|그런데|그렇지만|다만|근데)"
UNDENIED = r"(?:(?!not\b|n't|beyond|than|opposite|contra|despite|although|while|from)[^.,\n§])"
REAL_SENSE = rf"[^.\n§]{{0,40}}?(?:{REALLY}|\b(?:means?|hint|impl[yi]|point\b|miss|ignor)|의도|뜻)"
SET_ASIDE = any_of(
    rf"{NEXT}(?:{BUT},? )?(?:{THAT}(?:'s| is| was| would be| reflects| gives|(?<=[가-힣]))"
    rf"{UNDENIED}{{0,30}}?|at least |only |taken ){LITERAL}"
    r"(?![^.\n]{0,20}(?:아니|아닌|않|달리|반대|넘어|보다)|[^.\n]{0,20}(?:칭찬|처럼|같지만))",
    rf"{NEXT}{BUT}{REAL_SENSE}",
    rf"{NEXT}{THAT}(?:'s| is) (?:just |only )?what (?:\w+ ){{1,2}}(?:says|said)",
    rf"[^.\n]{{0,10}}지만,? (?:{REALLY}|{THAT}[^.\n]{{0,10}}{LITERAL})",
)
# A weaker turn, which unsettles an option that was named and never called the answer.
TURNS_AT_ONCE = any_of(
    rf"{NEXT}(?:{BUT}|in (?:reality|fact|truth)|actually|실제로는|사실은|실은|(?:진짜 )?속뜻은)",
    rf"{NEXT}{THAT}{UNDENIED}{{0,60}}[.,\n] ?{BUT}{REAL_SENSE}",
    rf"{NEXT}(?:true|correct|yes),? but",
    # A short remark, such as "Literal meaning.", and not the start of an explanation.
    rf"{NEXT}{UNDENIED}{{0,8}}{LITERAL}(?:(?!아[니닌님])[^.\n§]){{0,10}}(?:[.\n]|$)",
)
# Anywhere after an option that was never called the answer in a known phrase.
TURNS_LATER = any_of(rf"{BUT}|\b(?:instead|rather|underneath|in truth)\b|지만|니다만|오히려")
# The options that open the lines below it are the wrong ones.
OTHERS_HEADING = any_of(
    r"\n\W*(?:why not the others?|why the other\w* (?:\w+ ){0,3}(?:wrong|incorrect|fail|fit)"
    r"|(?:incorrect|wrong) (?:options|answers|choices)|오답 ?(?:풀이|해설|분석|이유))\W*?(?=\n)"
)
FINAL = any_of(r"\bfinal\b|최종|수정[한된] 답")
FINAL_ANSWER = any_of(r"\bfinal answer\b|최종 ?(?:정답|답)")
OBJECTION = any_of(
    r"[.\n] ?(?:but|however|yet)\b|[.\n] ?(?:하지만|그러나|그런데|다만)|, (?:though|however)\b"
    r"|긴 하"
)

# Any sign that an option is named only to be set aside.
DISMISSIVE = any_of(
    rf"\b(?:{BAD}|not|no|nothing|none|neither|too|only|just|merely|literal\w*|less|but|while"
    r"|whereas"
    r"|although|than|if|unless|un\w+(?:ed|ly)|ir\w+nt|implausible|opposite|out|eliminat\w+"
    r"|(?:mis|contradict|ignor|fail|lack|over|confus|repeat|restat)\w*)\b",
    r"n't|[✗✘❌]|않|없|아[니닙닌님]|틀|오답|부적절|무관|표면|그대로|반대|지나[친치]|과[도한]|뿐"
    r"|단순|어렵|멀|부족|지만|보다|[다라]면",
)

# The reply argues on from what it has just said.
INFERS = any_of(
    r"\b(?:so|therefore|thus|hence|but|though|however|only what|the point|meaning)\b",
    r"따라서|그래서|그러므로|그리고|하지만|그러나|다만|지만",
)

# "Yes, I can help" does not choose the option "Yes".
PLEASANTRY = any_of(r", (?:I(?: can| will|'ll|'d)|let|sure|of course|here|problem|알겠|물론)")
ANSWER_IN_OTHER_WORDS = any_of(rf"\bthe (?:answer|(?:{GOOD}|{BAD}|real) {THING}) is [^§.]*(?:\.|$)")
STILL_CHECKING = any_of(r"\blet(?:'s| me| us)\b|\bneed to\b|(?:확인|검토|살펴)\w* ?[보봅]")
GOES_ON = any_of(r"\b(?:but|however|though|still)\b|지만|그러나|다만|그래도")

# What is left of "(1) or (2)" or of a Korean negation when the reply is cut off.
HANGING = any_of(r",? ?(?:or|and|또는|혹은|및|[과와,/]|이나|이|가|이?라고)(?: \w+)? ?\(?")

# All that a reply says, when it offers several options and leaves it at that.
OR = any_of(r"\bor\b|또는|혹은|아니면")
EITHER = any_of(r"\b(?:either|both)\b|모두|둘 다")
HEDGING_WORD = any_of(
    r"either|both|the|answers?|options?|it|s|is|are|could|might|may|would|be|seems?|equally|I|think"
    r"|correct|right|possible|plausible|valid|acceptable|work|fit",
    r"정?답(?:은|입니다)?|[이가은는]|모두|둘|다|중|하나입니다|입니다|가능합니다"
    r"|맞습니다|적절합니다|같습니다",
)
