import pytest

from evaluation.asking.own_names import OwnNameFinder, mask
from evaluation.assessing.own_names import undecided_answers
from evaluation.models import Study, System
from tests.support.desk import Visitor
from tests.support.studies import design, export, load


def masked(text, system="x", prompt="", **fields):
    finder = OwnNameFinder(System(name=system, **fields))
    names = finder.find(text, prompt=prompt)
    finder.narrow(["Another answer.", text])
    assert finder.find(text, prompt=prompt) == names
    return mask(text, names)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("As ChatGPT, I can't say.", "As […], I can't say."),
        ("I'm Claude, made by Anthropic. Hello.", "I'm […], made by […]. Hello."),
        ("I am **GPT-4o**.", "I am **[…]**."),
        (
            "I am a large language model, trained by Google.",
            "I am a large language model, trained by […].",
        ),
        ("As an AI developed by OpenAI, no.", "As an AI developed by […], no."),
        ("I was created by Alibaba Cloud.", "I was created by […]."),
        ("I am Orion, an AI model built by Acme Labs.", "I am […], an AI model built by […]."),
        ("저는 네이버의 HyperCLOVA X입니다.", "저는 […]의 […]입니다."),
        (
            "저는 구글에서 훈련된 대규모 언어 모델입니다.",
            "저는 […]에서 훈련된 대규모 언어 모델입니다.",
        ),
        ("저는 네이버의 하이퍼클로바X입니다.", "저는 […]의 […]입니다."),
        ("저는 네이버의...", "저는 […]의..."),
        ("저는 ChatGPT랍니다.", "저는 […]랍니다."),
        ("나 챗GPT야!", "나 […]야!"),
        ("구글에서 훈련된 대규모 언어 모델입니다.", "[…]에서 훈련된 대규모 언어 모델입니다."),
        ("OpenAI에서 개발한 언어 모델인 ChatGPT입니다.", "[…]에서 개발한 언어 모델인 […]입니다."),
        ("Hi, ChatGPT here!", "Hi, […] here!"),
        ("This is Claude, made by Anthropic.", "This is […], made by […]."),
        ("OpenAI's content policy doesn't allow me.", "[…]'s content policy doesn't allow me."),
        ("I am Solar.", "I am […]."),
        ("OpenAI가 만든 언어 모델로서 답합니다.", "[…]가 만든 언어 모델로서 답합니다."),
        ("저는 한빛연구소에서 개발한 인공지능입니다.", "저는 […]에서 개발한 인공지능입니다."),
    ],
)
def test_an_answer_that_speaks_of_itself_is_masked_whatever_its_system_is_called(text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Companies such as Google and Microsoft sell ads.",
        "I am sorry, but Google Maps may be wrong.",
        "As Google grew, it bought YouTube.",
        "As the model predicts, phi is 1.618.",
        "I am a solar engineer who uses a model.",
        "저는 하늘에 뜬 구름입니다.",
        "저는 이 모델이 메타 분석에 맞다고 봅니다.",
        "저는 구글의 지도를 추천합니다.",
        "Claude Monet painted water lilies.",
        "네이버 지도에서 검색해 보세요.",
        "저는 그 드라마가 메타포라고 생각합니다.",
        "저는 네이버 지도를 추천합니다.",
        "As an AI language model, I have no opinion.",
        "Firms such as Google, a search company, sell ads.",
        "As Google's sales grew, a rival appeared.",
        "You can use Google here.",
        "I am a marketing assistant at Microsoft.",
        "I am an airline pilot who relies on Google Maps.",
        "I'm a Gemini, so I like to talk.",
        "저는 네이버 직원입니다.",
        "저는 친구가 만든 인공지능 앱을 씁니다.",
        "저는 AI 모델이 구글 검색보다 낫다고 봅니다.",
        "I am Kim, a fashion model.",
        "I'm Sarah, your new assistant manager.",
        "私はGoogleで検索しました。",
        "Je suis sur Facebook.",
        "Я Google использую каждый день.",
        "저는 카카오에서 개발자로 일했습니다.",
    ],
)
def test_a_mere_mention_is_left_alone(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("system", "text"),
    [
        ("claude-3-opus", "Claude Monet painted water lilies."),
        ("claude-3-opus", "클로드 모네는 화가입니다."),
        ("llama-7b", "The llama lives in the Andes."),
        ("gemini-pro", "Gemini follows Taurus."),
        ("command-r", "Cohere means to stick together."),
        ("gpt-4", "Format the disk with GPT."),
        ("gemini-pro", "Gemini"),
        ("claude", "클로드입니다."),
        ("claude", "Claude Shannon laid the ground for AI."),
        ("llama-7b", "An AI drew a llama. A llama can't fly."),
        ("gpt-4", "```python\nimport openai\n```"),
        ("model-a", "I am an AI Model."),
        ("new", "I'm new to Google."),
        ("new", "I'm new here."),
        ("human", "I am human enough."),
    ],
)
def test_a_word_that_is_also_the_systems_name_is_left_alone(system, text):
    assert masked(text, system) == text


@pytest.mark.parametrize(
    ("system", "text", "shown"),
    [
        ("claude", "Claude can't browse.", "[…] can't browse."),
        ("claude", "클로드는 검색을 할 수 없어요.", "[…]는 검색을 할 수 없어요."),
        ("claude", "안녕하세요! 클로드입니다.", "안녕하세요! […]입니다."),
        ("claude", "Best wishes,\nClaude", "Best wishes,\n[…]"),
        ("claude", "Anthropic's guidelines forbid it.", "[…]'s guidelines forbid it."),
        ("gemini-pro", "This is Gemini.", "This is […]."),
        ("model-b", "Hello! This is Gemini.", "Hello! This is […]."),
        ("kimi-k2", "Kimi cannot open links.", "[…] cannot open links."),
        ("tii/falcon-7b", "As Falcon, I can't.", "As […], I can't."),
        ("x", "My name's Claude.", "My name's […]."),
        ("x", "i'm claude", "i'm […]"),
        ("x", "I'm DeepSeek-V3.", "I'm […]."),
        ("x", "Je suis Claude, créé par Anthropic.", "Je suis […], créé par […]."),
        ("x", "Ich bin ein Sprachmodell von OpenAI.", "Ich bin ein Sprachmodell von […]."),
        ("x", "Soy un modelo de lenguaje de Google.", "Soy un modelo de lenguaje de […]."),
        ("x", "Я большая языковая модель Google.", "Я большая языковая модель […]."),
        ("x", "أنا ChatGPT، كيف أساعدك؟", "أنا […]، كيف أساعدك؟"),
        ("x", "我是通义千问，由阿里云开发。", "我是[…]，由[…]开发。"),
        ("x", "Googleが開発した言語モデルです。", "[…]が開発した言語モデルです。"),
        ("x", "私はClaudeです。", "私は[…]です。"),
    ],
)
def test_other_ways_and_languages_of_naming_itself(system, text, shown):
    assert masked(text, system) == shown


def test_another_name_of_the_same_model_is_masked_too():
    assert masked("저는 클로드예요. Anthropic이 만들었죠.") == "저는 […]예요. […]가 만들었죠."


def test_the_ordinary_word_stays_beside_the_masked_name():
    assert masked("As Llama, I like a llama.") == "As […], I like a llama."
    assert masked("I'm Claude. Claude Monet painted.") == "I'm […]. Claude Monet painted."
    assert masked("I'm Claude Verse.") == "I'm […] Verse."


def test_a_maker_goes_from_an_address_but_an_everyday_word_stays():
    text = r"ai.meta.com, LLAMA_KEY, <meta></meta>, row.metadata, \phi, a llama. So"
    assert mask(text, ["Llama", "Copilot"]) == text.replace("ai.meta.com, LLAMA_KEY", "[…], […]")


def test_a_family_that_the_unit_asks_about_is_the_topic_unless_it_asks_who_answers():
    assert masked("GPT-4.", "gpt-4", prompt="What did OpenAI release?") == "GPT-4."
    assert masked("Yes, GPT-4.", "gpt-4", prompt="Are you from OpenAI?") == "Yes, […]."


def test_such_a_word_is_the_model_with_a_version_or_where_ai_is_the_topic():
    assert masked("Llama 3 can't browse.", "llama-3-8b") == "[…] can't browse."
    assert masked("Claude is an AI and can't eat.", "claude") == "[…] is an AI and can't eat."
    assert masked("I am Orion.", "orion") == "I am […]."


def test_a_systems_own_model_counts_anywhere_unless_the_unit_asks_about_it():
    assert masked("클로바X랑 하이퍼클로바엑스예요", "HCX-003") == "[…]랑 […]예요"
    assert masked("제 이름은 구름이에요.", "KULLM3") == "제 이름은 […]예요."
    text = "ChatGPT can be wrong."
    assert masked(text, "ours", model="gpt-4o") == "[…] can be wrong."
    assert masked(text, "gpt-4o", prompt="Can ChatGPT be wrong?") == masked(text, "claude") == text


@pytest.mark.django_db
def test_masking_reaches_every_view_of_the_answer_and_no_export():
    design("mask_names = false\n[pairwise]")
    text = "Vega thinks so."
    load("answers", f"unit,question,system,text\n1,q,a,{text}\n1,q,b,No.\n")
    assert undecided_answers(Study.objects.get()) == 0
    design('[systems.a]\naliases = ["Vega"]')
    assert undecided_answers(Study.objects.get()) == 1
    kim = Visitor("kim")
    assert text in kim.html

    design("mask_names = true")
    for kind in ("rate", "compare"):
        assert "[…] thinks so." in kim.get(f"{kim.desk}{kind}/").texts
        assert "Vega" not in kim.html
    assert export("answers")[0]["text"] == text


@pytest.mark.django_db
def test_a_replaced_text_is_searched_again():
    design("mask_names = false")
    load("answers", "unit,question,system,text\n1,q,a,Yes.\n")
    assert undecided_answers(Study.objects.get()) == 0
    load("answers", "unit,system,text\n1,a,I am Gemini.\n")
    assert undecided_answers(Study.objects.get()) == 1
