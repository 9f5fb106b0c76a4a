"""The wording with which a reply changes course after a verdict."""

from evaluation.asking.reading.words import BAD, GOOD, THING, any_of

SENTENCE_START = r"(?:^|[\n.!?] ?|\bbut |\boh,? |- )"
SECOND_THOUGHT = (
    rf"{SENTENCE_START}(?:wait(?! for| until)|hold on|oops|correction"
    r"|(?:actually|no|hmm+|sorry|죄송합니다|아니요?),)"
    r"|\b(?:on (?:reflection|second thought|closer)|(?:me|I|let's) (?:reconsider|rethink)"
    r"|reconsidering"
    r"|I was wrong|my mistake|scratch that|(?:chang|revis)\w+ my)"
    r"|다시 생각해 ?보|정정(?:합니|하[겠자면]|:)|수정하겠|잠깐[,.!]|잠시만[,.!요]"
    r"|제가 (?:착각|잘못)"
)

# These unsettle a verdict before them, and a correction lets a later verdict replace it.
RETRACTION = any_of(SECOND_THOUGHT)
CORRECTION = any_of(
    SECOND_THOUGHT,
    rf"{SENTENCE_START}(?:actually|sorry|I mean)\b|, (?:no|sorry|I mean|아니),? §",
    r"다시 (?:보니|읽어 ?보니|살펴보니|검토)",
)
DISOWNED = any_of(
    rf"\b(?:that|this)(?:'s| is| was| seems) (?:{BAD}|too literal|(?:only|merely) what)",
    r"(?:이는|이것은|이건) (?:오답|정답이 아|틀)",
)
FINAL = any_of(r"\bfinal\b|최종")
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
