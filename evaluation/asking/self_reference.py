"""Patterns for the ways in which a model speaks of itself.

Each pattern is matched against a sentence in which every name has been replaced by a NUL. They
are compiled at their first use, since that would slow every command's start.
"""

AI = r"(?:\bAI\b|model|assistant|chatbot|\bLLM)"
KOREAN_AI = "(?:AI|인공지능|모델|어시스턴트|챗봇|비서)"
_MADE = "(?:made|created|developed|trained|built|designed)"
# Not a business model, nor an assistant at Google.
_SURELY_AI = (
    r"(?:\bAI\b|language\ model|chatbot|\bLLM"
    rf"|(?:model|assistant),?\ (?:{_MADE}|from|called|named))"
)
_KOREAN_I = r"(?<![가-힣])(?:저는|나는|난|나|전|저를|저희는|제가|(?:제|저의|내)\s이름은)\s"
_KOREAN_BEING_AI = rf"{KOREAN_AI}(?![을를은는의에와과가]|이\s|\s(?![a-z\0]))"
_FOREIGN_I_AM = (
    r"(?:\b(?:je\ suis|je\ m['’]appelle|ich\ bin|ich\ heiße|mein\ name\ ist|soy|me\ llamo"
    r"|mi\ nombre\ es|sou|meu\ nome\ é|mi\ chiamo|ik\ ben|jag\ är|jestem|saya\ adalah|nama\ saya"
    r"|tôi\ là|меня\ зовут|я|أنا|اسمي|אני)|^\W*(?:sono|io\ sono|ben|saya)|मैं)\ (?:[—–-]\ )?"
)
_FOREIGN_AI = (
    r"(?:\b(?:[AK]I|IA|ИИ)\b|mod[eè]l+[eo]\ (?:de\ l[ae]ng|de\ ling|linguist|di\ ling|bahasa)"
    r"|sprachmodell|taalmodel|dil\ modeli|mô\ hình|языков\w+\ модель|نموذج\ لغوي"
    r"|intell?igen\w+\ artifici|künstliche\ intelligenz)"
)
_EAST_ASIAN_AI = "(?:AI|人工智能|语言模型|語言模型|大模型|助手|言語モデル|アシスタント)"

ABOUT_AI = (
    rf"{_SURELY_AI}|인공지능|언어 ?모델|챗봇|{_FOREIGN_AI}|(?<![A-Z]){_EAST_ASIAN_AI}(?![A-Z])"
)

#: Any model's or maker's name in one of these places is the speaker's.
SPEAKS_OF_ITSELF = rf"""(?ix)
    \b(?:I\ am|I['’]m|my\ name(?:\ is|['’]s)|call\ me|you(?:['’]re|\ are)\ \w+ing\ (?:to|with))
        \ (?:(?:called|named|based\ on|actually|just|still|indeed)\ )?[\W_]{{0,3}}\0
    | (?<!such\ )(?<!known\ )(?<!well\ )\bas\ \W{{0,3}}\0(?:['’]s\ [\w ]{{0,30}}{AI})?\W{{0,3}}
        (?:,\ (?:I|an?|my)\b|\ I\b|\.\.\.|…)
    | ^\W*as\ \0\W{{0,3}}(?:,|$)
    | \b(?:I\ am|I['’]m)\ (?:an?|the|just\ an?)
        \ (?:.{{0,40}}{_SURELY_AI}.{{0,60}}\0|\0.{{0,30}}{AI})
    | (?<!such\ )\bas\ an?\ (?:[^,]{{0,40}}{_SURELY_AI}[^,]{{0,60}}\0|\0[^,]{{0,30}}{AI})
    | (?:^|[,—-]|\bit['’]s)\W{{0,3}}\0\W{{0,2}}\ here\b
    | ^this\ is\ \0, | \0['’]s\ .{{0,20}}(?:polic|guideline).{{0,40}}\bme\b
    | \bI(?:\ was|\ am|['’]m|\ have\ been)\ {_MADE}.{{0,40}}\0
    | \bmy\ (?:creator|maker|developer).{{0,20}}\0 | \0\ (?:has\ )?{_MADE}\ me\b
    | {_KOREAN_I}(?:.{{0,60}}\0.{{0,60}}{_KOREAN_BEING_AI}|.{{0,60}}{_KOREAN_BEING_AI}.{{0,30}}\0
        | \W*\0의\W*$)
    | {_KOREAN_I}.{{0,60}}\0[^가-힣]{{0,12}}
        (?:입니다|이?랍니다|이?라고\ (?:합|해|불)|이에요|예요|이?야\b
        | (?:에서|에\ 의해|이|가)\ (?:만들|개발[했되됐하]|훈련))
    | \0(?:으로서|로서)(?!는) | \0.{{0,40}}{KOREAN_AI}(?:으로서|로서|인\ 저)
    # Korean and Japanese usually drop the "I".
    | ^\W*\0(?:에서|이|가|의)\s.{{0,40}}{KOREAN_AI}(?:입니다|이?라|이에요|예요|인\ \0입니다)
    | ^(?:私は、?)?\s?\0\s?(?:に|が|の).{{0,30}}{_EAST_ASIAN_AI}.{{0,12}}です
    | (?:我是|我叫|私は|作为|作為)\W{{0,2}}\0\W{{0,2}}(?:[，,。、（(]|です|と[申い]|$)
    | (?:我是|作为|作為)(?:.{{0,30}}\0.{{0,30}}{_EAST_ASIAN_AI}
        | .{{0,30}}{_EAST_ASIAN_AI}.{{0,30}}\0)
    | 私は.{{0,30}}{_EAST_ASIAN_AI}.{{0,30}}\0
    | {_FOREIGN_I_AM}(?:\W{{0,3}}\0\W{{0,2}}(?:[,.!،(]|हू|$)
        | (?:une?|eine?|um|uma|una|een|sebuah|một|большая)\ .{{0,20}}{_FOREIGN_AI}.{{0,60}}\0
        | {_FOREIGN_AI}.{{0,60}}\0)
    | ^\W*(?:en\ tant\ que|als|como|come)\ \0,"""

#: In these places a name is the speaker's only if it may be that of the system's own model.
SPEAKS_OF_ITS_MODEL = rf"""(?ix)
    (?:^|[,!]\ )\W{{0,3}}this\ is\ \W{{0,3}}\0\W{{0,9}}(?:speaking\W{{0,9}})?$
    # A signature.
    | (?:^[—–]\ ?|,\s{{0,2}}\n|regards,\ )\0\s{{0,9}}$
    | (?<!\ba\ )(?<!the\ )\0\ (?:can['’]?t|cannot|can\ (?:not|only|help)|won['’]t|is\ unable
        | is(?:n['’]t|\ not)\ (?:able|allowed)|does(?:n['’]t|\ not)\ (?:have|know|browse)
        | (?:is|was)\ (?:{_MADE}|here\ to|happy\ to))
    | \0['’]s\ (?:training|knowledge|guideline|usage\ polic|polic)
    | (?:안녕하세요|こんにちは)\W{{0,3}}\0\W{{0,2}}(?:입니다|예요|이에요|です)
    | \0[은는]\ .{{0,60}}(?:수\ 없|지\ 못)"""

#: How a system message tells a model who it is, by the words in which the model would say so.
IN_FIRST_PERSON = {
    "I am": r"\b(?:you are|you['’]re|(?:the|this) (?:assistant|model) is|act as)\b",
    "I was": r"\b(?:you were|you have been)\b",
    "My": r"\byour(?= (?:name|creator|maker|developer))",
    "저는": "(?<![가-힣])(?:(?:당신의|너의|네) 이름은|당신은|너는|넌)",
    "我是": "[你您]是",
    "私は": "あなたは",
    "je suis": r"\b(?:tu es|vous êtes)\b",
    "ich bin": r"\b(?:du bist|sie sind)\b",
    "soy": r"\beres\b",
}

#: What stands on either side of a name in an introduction. These are matched against the text.
BEFORE_MY_NAME = rf"""
    \b(?:I\ am|I['’]m|my\ name(?:\ is|['’]s)|call\ me)(?:\ called|\ named)? | (?-i:\bAs)
    | \b(?:AI|model|assistant|chatbot)\ (?:called|named)
    | {_KOREAN_I} | 안녕하세요[,.!]? | {KOREAN_AI}인?,?
    | {_KOREAN_I}[^.\n]{{0,30}}(?:만든|개발한)
    | 私は、? | 我是 | 我叫 | {_FOREIGN_I_AM}"""
BEFORE_YOUR_NAME = "|".join(["your name is", *IN_FIRST_PERSON.values()]).replace(" ", r"\ ")
AFTER_A_NAME = r"""[*_`'"’”」]{0,3}
    (?: [.!,;:](?!\w) | […。，！、—~] | \ *\Z | \ *\r?\n(?!(?-i:[a-z]))
    | \ (?:[—–-]\ |and\ I\b|\((?:an?|the)\ )
    | \ ?(?:입니다|이에요|예요|이?랍니다|이?라고\ (?:합|해|불)|이며|이?[야다](?:[.!,~]|\Z))
    | です | と[申い] )"""

_PROPER = r"([A-Z][\w.-]*\w(?: [A-Z0-9][\w.-]*\b){0,2})"
#: Introductions that give away a name which is on no list. They are matched against the text.
INTRODUCTIONS = (
    rf"(?:I am|I['’]m|[Mm]y name is) {_PROPER}, (?:an?|the|your) [\w -]{{0,30}}"
    rf"(?:{_SURELY_AI}|(?:helpful|virtual|digital) assistant)",
    rf"(?:I am|I['’]m|As an?) [^.\n]{{0,60}}{AI} {_MADE} by (?:the )?{_PROPER}",
    rf"저는 (\w+?)(?:에서|가|이) (?:만든|개발한) [^.\n]{{0,30}}{_KOREAN_BEING_AI}",
)
#: Each of those needs one of these, and looking for them first is far quicker.
INTRODUCTION_OPENING = "I am |I'm |I’m |My name is |my name is |As a|저는 "
