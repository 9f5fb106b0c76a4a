import pytest

from evaluation.errors import InputError
from evaluation.tables.reading import decode
from tests.evaluation.tables.files import cells, read

KOREAN = [
    "눈치",
    "김철수",
    "똠방각하가 말했다 ㅋㅋㅋ",
    "甲은 乙에게 돈을 빌렸다.",
    "GPT는 “네”",
    "① yes",
]
WESTERN = ["café", "It’s “fine” – 20 °C…", "Größe", "AÇÃO", "¿Qué? à 5 €", "ÉTÉ", "hyvää", "½ m²"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [*((text, "cp949") for text in KOREAN), *((text, "cp1252") for text in WESTERN)],
)
def test_a_legacy_encoding_is_found_and_named(text, encoding):
    sheet = read(f"id,text\n1,{text}\n".encode(encoding))
    assert (sheet.rows[0][1]["text"], sheet.encoding) == (text, encoding)
    assert encoding.upper() in sheet.notes[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("你好", "gbk"),
        ("今天天气很好，我们去公园吧。", "gbk"),
        ("今天天氣很好", "big5"),
        ("こんにちは、元気ですか", "shift_jis"),
        ("テスト", "shift_jis"),
        ("今日はいい天気ですね", "euc_jp"),
        ("Привет, как дела", "cp1251"),
        ("Καλημέρα", "cp1253"),
        ("Zażółć gęślą jaźń", "cp1250"),
        ("café crème", "mac_roman"),
    ],
)
def test_any_other_encoding_must_be_named(text, encoding):
    data = f'id,text\n1,"{text}"\n'.encode(encoding)
    with pytest.raises(InputError, match="line 2 is not UTF-8") as caught:
        read(data)
    assert caught.value.flag == "--encoding NAME"
    assert cells(data, encoding=encoding) == [{"id": "1", "text": text}]


@pytest.mark.parametrize("text", ["눈치가 빠르다", "café", "It’s"])
@pytest.mark.parametrize("damage", [b"\xe9", "눈치".encode("cp949"), "눈".encode()[:2]])
def test_damaged_utf8_is_not_taken_for_another_encoding(text, damage):
    with pytest.raises(InputError, match="line 3 is not UTF-8"):
        read(f"id,text\n1,{text}\n2,".encode() + damage)


def test_one_nul_does_not_make_a_file_utf16():
    assert cells(b"id,text\n1,b\x00\n") == [{"id": "1", "text": "b\x00"}]


@pytest.mark.parametrize("name", ["klingon", "hex", "a\x00"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="no encoding called"):
        read(b"id\n1\n", encoding=name)


def test_a_study_file_is_never_guessed_at():
    with pytest.raises(InputError, match="line 1 is not UTF-8"):
        decode("title = '눈치'".encode("cp949"))
