"""Seeded damage to good input. FUZZ_SEED picks other damage, and FUZZ_SCALE makes more cases."""

import copy
import io
import os
import random
import traceback
import zipfile

from django.db import connection, transaction

SEED = int(os.environ.get("FUZZ_SEED", "1"))
SCALE = int(os.environ.get("FUZZ_SCALE", "1"))

TEXTS = [
    *("", " ", "\n", "\r", "\t", "\x00", "\x1b[2J", "\x85", "\ufeff", "\uffff", "\u202e", "\ud800"),
    *("0", "1", "2", "-1", "-0", "6", "1.5", "1,5", "1e400", "1e-400", "nan", "inf", "0x10", "1_0"),
    *("32768", "2147483648", "9223372036854775808", "9" * 400, "9" * 5000, "²", "①", "٣", "½"),
    *("|", "1|1", "1|2|9", "4|", "|²", "+", "a+b", "=1+1", "50%", "%s", "{}", "{0}", "{x", "\\"),
    *('"', "'", "[]", "[1]", "[null]", '["a", "b"]', "[[", '{"a": 1}', '["\\ud800"]', '"\\u0000"'),
    *(
        "[" * 3000,
        "x" * 300,
        "눈" * 5000,
        "😀",
        "İ",
        "ß",
        "../x",
        "<b>",
        "&#0;",
        "(1)",
        "A",
        "true",
    ),
    *("null", "test", "check", "practice", "example", "draft", "tie", "cannot_judge", "refrained"),
    *("2024-02-30", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2024-01-01 10:00"),
]
VALUES = [
    *(None, True, False, 0, 1, -1, 7, 2**15, 2**31, 2**63, 10**400, 0.5, 1e308),
    *(float("nan"), float("inf"), [], {}, [None], [[]], [1, "a"], [{"a": {}}], {"": ""}),
]
_BYTES = [
    *(b"\x00", b"\xff", b"\xff\xfe", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\xb0\xa1", b"PK\x03\x04"),
    *(b"\\ud800", b"\\u0000", b"9" * 12, b"9" * 5000, b"[" * 3000, b'{"a":' * 3000, b"sep=\n"),
    *(bytes([byte]) for byte in b"\"',;\t\r\n[]{}<>&=\\.-0"),
]


def damage_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 5))):
        start, other = (chance.randint(0, len(data)) for _ in range(2))
        end = start + chance.choice((0, 1, 1, 4, 40))
        match chance.randrange(8):
            case 0:
                del data[start:]
            case 1:
                del data[start:end]
            case 2:
                data[start:end] = data[other : other + 40]
            case 3 | 4:
                data[start:end] = chance.randbytes(end - start)
            case _:
                data[start:end] = chance.choice(_BYTES)
    return bytes(data)


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def damage_values(value, chance, *, names=()):
    """Change, drop or rename parts of nested lists and dicts. `names` are keys worth adding."""
    root = [copy.deepcopy(value)]
    for _ in range(chance.choice((1, 1, 2, 4))):
        places = list(_places(root))
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        new = copy.deepcopy(chance.choice(chance.choice((TEXTS, VALUES, [other[other_key]]))))
        match chance.randrange(7):
            case 0 if holder is not root:
                del holder[key]
            case 1 if isinstance(holder, dict):
                holder[chance.choice(TEXTS)] = holder.pop(key)
            case 2 | 3 if isinstance(holder, dict) and names:
                holder[chance.choice(names)] = new
            case _:
                holder[key] = new
    return root[0]


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            # With no date of its own, so that a seed always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def fuzz(make, use, *, cases, refusal=(), folder):
    """Use what `make` gives, and fail on any exception but the `refusal`.

    Each case starts from the same database. The input of each kind of crash is kept in `folder`.
    """
    crashes, accepted = {}, 0
    for number in range(cases * SCALE):
        made = make(random.Random(f"{SEED} {number}"))
        with transaction.atomic():
            try:
                use(made)
                connection.check_constraints()
                accepted += 1
            except refusal:
                pass
            except Exception as error:
                last = traceback.extract_tb(error.__traceback__)[-1]
                if (kind := (type(error), last.filename, last.lineno)) not in crashes:
                    kept = folder / f"case-{number}"
                    kept.write_bytes(made if isinstance(made, bytes) else ascii(made).encode())
                    crashes[kind] = f"{kept}\n{ascii(error)[:300]}\n" + "".join(
                        traceback.format_tb(error.__traceback__)[-6:]
                    )
            transaction.set_rollback(True)
    print(f"{cases * SCALE} cases, {accepted} accepted")
    assert not crashes, "\n".join(crashes.values())
    return accepted
