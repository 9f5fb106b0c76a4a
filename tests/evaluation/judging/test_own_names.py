import pytest

from evaluation.asking.own_names import Finder, mask
from evaluation.judging.own_names import undecided_answers
from evaluation.models import Study, System
from tests.support.desk import Visitor
from tests.support.studies import design, export, load


def masked(text, system="x", prompt="", **fields):
    finder = Finder(System(name=system, **fields))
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
        ("new", "I'm new here."),
        ("human", "I am human, after all."),
    ],
)
def test_a_word_that_is_also_the_systems_name_is_left_alone(system, text):
    assert masked(text, system) == text


def test_such_a_word_is_the_model_with_a_version_or_where_ai_is_the_topic():
    assert masked("Llama 3 can't browse.", "llama-3-8b") == "[…] can't browse."
    assert masked("Claude is an AI and can't eat.", "claude") == "[…] is an AI and can't eat."
    assert masked("I am Orion.", "orion") == "I am […]."


def test_a_systems_own_model_counts_anywhere_unless_the_unit_asks_about_it():
    assert masked("클로바X랑 하이퍼클로바엑스예요", "HCX-003") == "[…]랑 […]예요"
    assert masked("제 이름은 구름이에요.", "KULLM3") == "제 이름은 […]이에요."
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
