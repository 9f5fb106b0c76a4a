import pytest

from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.studies.design.configure import configure
from tests.evaluation.tables.files import cells, read

HEADER = "id,text\n"
ENGLISH = "0,What does the speaker mean by that?\n"
SENTENCES = [
    ("똠방각하가 말했다 ㅋㅋㅋ", "cp949"),
    ("甲은 乙에게 돈을 빌렸다.", "cp949"),
    ("What does 눈치 mean when she says that the weather is nice?", "cp949"),
    ("今天天气很好，我们去公园吧。", "gbk"),
    ("今天天氣很好，我們去公園吧。", "big5"),
    ("こんにちは、元気ですか", "shift_jis"),
    ("今日はいい天気ですね", "euc_jp"),
    ("Что он хотел этим сказать?", "cp1251"),
    ("Τι εννοεί ο ομιλητής;", "cp1253"),
    ("Dlaczego mówiący się śmieje i wyjeżdża?", "cp1250"),
    ("Konuşmacı ne demek istediğini söylüyor mu?", "cp1254"),
    ("Où est passée la clé de ma grand-mère ?", "cp1252"),
    ("She says that it’s “fine” but she doesn’t mean it", "cp1252"),
]


@pytest.mark.parametrize("rows_before", [0, 100, 10_000])
@pytest.mark.parametrize(("text", "encoding"), SENTENCES)
def test_an_older_encoding_is_found_named_and_quoted(text, encoding, rows_before):
    sheet = read(f"{HEADER}{ENGLISH * rows_before}1,{text}\n{ENGLISH * 100}".encode(encoding))
    assert sheet.rows[rows_before][1]["text"] == text
    assert f'read as {sheet.encoding.upper()}. Check its text: "1,{text}"' in sheet.notes[0]


@pytest.mark.parametrize("rows_before", [0, 10_000])
@pytest.mark.parametrize(
    "text",
    [
        *("😀", "é", "\xa0x", "\x85x", "\x01", "\x7f", "\x1b[31mred"),
        # In other files, these would name an encoding.
        *("C++ +AGEAYgBj- x", "~{<:Ky2;S~}", "\x1b$B$3$s\x1b(B", "<meta charset=latin1> é"),
    ],
)
def test_utf8_with_one_odd_character_is_read_right(text, rows_before):
    sheet = read(f"{HEADER}{ENGLISH * rows_before}1,{text}\n".encode())
    assert (sheet.rows[-1][1]["text"], sheet.encoding, sheet.notes) == (text, "utf-8", [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("rows", [1, 10_000])
def test_every_form_of_unicode_is_found(encoding, rows):
    data = f"{HEADER}{ENGLISH * rows}1,上 눈치 😀\n".encode(encoding)
    assert cells(data)[-1] == {"id": "1", "text": "上 눈치 😀"}


def test_one_nul_does_not_make_a_file_utf16():
    assert cells(b"id,text\n1,b\x00\n") == [{"id": "1", "text": "b\x00"}]


def test_a_named_encoding_is_used():
    assert cells("id,text\n1,¿é?\n".encode("cp850"), encoding="cp850")[0]["text"] == "¿é?"


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        ("id,text\n1,눈치\n2,눈".encode()[:-1], None, "line 3 is not UTF-8"),
        (
            (HEADER + "1,눈치가 빠르다\n" * 1000).encode() + b"2,\xe9\n",
            None,
            "line 1002 is not UTF-8",
        ),
        (b"id,text\n1,caf\xe9\n" + "2,눈치가 빠르다\n".encode() * 50, None, "line 2 is not UTF-8"),
        ("id,text\r1,x\r2,눈치".encode("cp949"), "utf-8", "line 3 is not UTF-8"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", None, "line 1 is not UTF-8"),
        *((b"id\n1\n", name, "no encoding called") for name in ("klingon", "hex", "a\x00")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bytes_that_do_not_decode_are_refused_with_their_place(data, encoding, message):
    with pytest.raises(InputError, match=message) as caught:
        read(data, encoding=encoding)
    assert caught.value.flag == "--encoding NAME"


def test_excerpts_pass_over_characters_that_were_shown():
    sheet = read((HEADER + "1,It’s\n" * 50 + ENGLISH * 50 + "2,śnieg\n").encode())
    assert sheet.excerpts == ["1,It’s", "2,śnieg"]


@pytest.mark.django_db
def test_a_study_file_is_decoded_like_a_table():
    data = "title = '한국어 화용 평가'".encode("cp949")
    assert "read as CP949" in configure(slug="s", data=data, file_name="s.toml").notes[-1]
    assert Study.objects.get().title == "한국어 화용 평가"
