"""Wherever a forged record is put among valid ones, the status is not 0."""

import base64
import csv
import gzip
import json
import os
import random
import re
import zlib

import base58
import pytest

from edlanes.cli import source

from ..harness.reference import sign
from .support import BAD, FIELDS, FORGED, GOOD, OK, json_lines, record, table

HEADER, ROW, FORGED_ROW = table([record(GOOD), record(FORGED)]).splitlines()
PADDING = f'"x": "{"x" * source.LONG_LINE}"'
TWICE = f'{{"message": "00", {OK[1:]}'
TEXT = "--message-encoding", "text"

HIDING_PLACES = {
    "ditto marks": f'name,{HEADER}\n",{FORGED_ROW}\n",{ROW}\n',
    "between two notes": f'{HEADER},note\n{ROW},"a\n{FORGED_ROW},b\n{ROW},c"\n',
    "in the closing line": f'{HEADER},note\n{ROW},"a\r{FORGED_ROW},b"\n',
    "a short row between notes": f'{HEADER},note,more\n{ROW},,"a\n{FORGED_ROW}\n,,,,c"\n',
    "a damaged row between notes": f'{HEADER},note\n{ROW},"a\nzz,zz,zz,b"\n',
    "a short signature between notes": f'{HEADER},note\n{ROW},"a\n{FORGED_ROW[:-90]},b,c"\n',
    "beside a record, in unnamed columns": f"{HEADER},,,\n{ROW},{FORGED_ROW}\n",
    "run on into empty columns": f"{HEADER},note,,,\n{ROW},a{FORGED_ROW},b\n",
    "run on from the header, signature first": "signature,message,public_key,note"
    + "\n".join(",".join(reversed(row.split(","))) for row in (FORGED_ROW, ROW)),
    "UTF-8 after UTF-16 with no line end": f"{HEADER},note\n{ROW},a".encode("utf-16") + f"\n{FORGED_ROW},b\n".encode(),
    "above the header": f"{FORGED_ROW}\n{HEADER}\n{ROW}",
    "above, with a column's name": f"message,{FORGED_ROW}\nname,{HEADER}\n,{ROW}",
    "above, in spaced hex": ",".join(record(FORGED, lambda data: data.hex(" ")).values()) + f"\n{HEADER}\n{ROW}",
    "above, with a short signature": f"{FORGED_ROW[:-90]}\n{HEADER}\n{ROW}",
    "above, with other delimiters": f"{FORGED_ROW.replace(',', ' ')}\n{HEADER}\n{ROW}",
    "above, in a comment": f"# {FORGED_ROW}\n{HEADER}\n{ROW}",
    "above, over two lines": FORGED_ROW.replace(",", " ", 1).replace(",", "\n") + f" x\n{HEADER}\n{ROW}",
    "above, in JSON": f"records: {BAD}\n{HEADER}\n{ROW}",
    "above, in UTF-16": b"Title\n" + f"{FORGED_ROW}\n".encode("utf-16") + f"\n{HEADER}\n{ROW}".encode(),
    "above, compressed": zlib.compress(FORGED_ROW.encode()) + f"\n{HEADER}\n{ROW}".encode(),
    "in the header's line": f"{HEADER},{FORGED_ROW}\n{ROW}",
    "in the header, after a stray quote": f'{HEADER},"{FORGED_ROW}\n{ROW}',
    "in a second UTF-16 table": b"\n".join(f"{HEADER},note\r\n{row},a".encode("utf-16") for row in (ROW, FORGED_ROW)),
    "run on into columns that were left off": f"{HEADER},a,b,c,d\n{ROW},x{FORGED_ROW}",
    "compressed, in the last cell": f"{HEADER},note\n{ROW},a".encode()
    + gzip.compress(FORGED_ROW.encode(), mtime=0).translate(None, b",\r\n"),
    "in extra cells": f"{HEADER}\n{ROW},{FORGED_ROW}",
    "after a line separator": f"{HEADER},note\n{ROW},a\u2028{FORGED_ROW},b",
    "in a repeated column": f"message,{HEADER}\n00,{ROW}",
    "in a second table": f"{HEADER}\n{ROW}\n\n" + table([record(FORGED)], delimiter=";"),
    "in a comment row": f"{HEADER}\n{ROW}\n#{FORGED_ROW}",
    "in a compressed tail": f"{OK}\n".encode() + gzip.compress(BAD.encode(), mtime=0),
    "in a second gzip member": gzip.compress(OK.encode(), mtime=0) + gzip.compress(BAD.encode(), mtime=0),
    "after a zero byte": f"[{OK}]\0[{BAD}]",
    "after Ctrl-Z": f"{OK}\n\x1a{BAD}",
    "later in the line": f"{OK} {BAD}",
    "later in a long line": f"{OK[:-1]}, {PADDING}}} {BAD}",
    "in a second array": f"[{OK}][{BAD}]",
    "after the array": f"[{OK}]\n{BAD}",
    "in a string after the array": f'[{OK}] "{FORGED_ROW}"',
    "in an open string after the array": f'[{OK}] "{FORGED_ROW}',
    "in an open string after a long line": f'{OK[:-1]}, {PADDING}}} "{FORGED_ROW}',
    "in an element that is cut off": f"[{OK}, {BAD[:-1]}",
    "in an inner array": f"[{OK}, [{BAD}]]",
    "in a comment": f"[{OK} /* , {BAD} */]",
    "in a comment line": f"{OK}\n// {BAD}",
    "under a repeated name": TWICE,
    "under a repeated name in an array": f"[{TWICE}]",
    "under an escaped name": "[" + TWICE.replace("message", "\\u006dessage", 1) + "]",
    "under a name repeated far apart": f'[{OK[:-1]}, "x": [{"1," * 5000}1], "message": "00"}}]',
}


@pytest.mark.parametrize("block_bytes", [source.BLOCK_BYTES, 61])
@pytest.mark.parametrize("contents", HIDING_PLACES.values(), ids=HIDING_PLACES)
def test_a_forgery_is_not_passed_over(verify, monkeypatch, contents, block_bytes):
    monkeypatch.setattr(source, "BLOCK_BYTES", block_bytes)
    outcome = verify(contents)
    assert outcome.status in (1, 2) and "internal error" not in outcome.err


@pytest.mark.parametrize("wrap", ["{}", "[{}]", "{}" + " " * source.LONG_LINE], ids=["line", "array", "long line"])
@pytest.mark.parametrize(
    ("signed", "written"), [("?", "\ud800"), ("\U00010041", "\ud800A"), ("\ufffd", "\udc00")], ids=ascii
)
def test_a_lone_surrogate_is_no_other_character(verify, wrap, signed, written):
    entry = json.dumps(record(sign(bytes(32), signed.encode()), message=written)).replace("d800A", "d800\\u0041")
    (line,) = verify(wrap.format(entry), *TEXT).lines
    assert line.startswith("malformed") and "not valid Unicode" in line


def test_stray_quotes_never_hide_a_row(verify):
    """With plain quotation marks in any columns, each row is judged or lies in lines that are refused."""
    rng = random.Random(12)
    for _ in range(300):
        names, delimiter = rng.sample([*FIELDS, "name", "note"], 5), rng.choice(",\t")
        rows = []
        for _ in range(4):
            notes = rng.choices(['"', '"a', 'b"', "c", ""], k=3)
            entry = record(sign(bytes(32), notes[0].encode()) if rng.random() < 0.1 else GOOD, message=notes[0])
            rows.append(entry | {"name": notes[1], "note": notes[2]})
        text = "\n".join(delimiter.join(row) for row in [names, *([row[name] for name in names] for row in rows)])
        outcome = verify(text, "--threads", 1, *TEXT)
        assert len(outcome.lines) == 4 or "the row takes in lines" in outcome.out, text
        assert len(verify(text, "--threads", 1, "--no-quotes", *TEXT).lines) == 4


@pytest.mark.parametrize(
    "message", ["a,b,c\nd,e,f\ng,h,i", f"file,sha256\na,{'5e' * 32}\n", f"countersigned,\n{GOOD.signature.hex()}"]
)
def test_a_real_message_may_span_lines(verify, message):
    entry = record(sign(bytes(32), message.encode()), message=message, note="1 High Street,\nTown")
    outcome = verify(table([entry]), *TEXT)
    assert (outcome.status, outcome.lines) == (0, ["valid line 2"])


def test_what_is_above_the_header_is_shown_or_refused(verify):
    outcome = verify(f"Export\x1b of May\n,,\n{FORGED_ROW}\n{HEADER}\n{ROW}")
    assert outcome.lines == ["malformed line 3: this looks like a record, but is above the header", "valid line 5"]
    assert outcome.err.splitlines()[:-1] == ["edlanes: skipped line 1, above the header: 'Export\\x1b of May'"]


@pytest.mark.parametrize("size", [1, 50, source.BLOCK_BYTES])
@pytest.mark.parametrize(
    ("first", "second"), [(f"{HEADER}\n{ROW}\n", f"{FORGED_ROW}\n"), (f"{OK}\n", f"{BAD}\n")], ids=["csv", "jsonl"]
)
def test_a_change_of_encoding_is_named_after_the_verdicts_so_far(verify, monkeypatch, size, first, second):
    monkeypatch.setattr(source, "BLOCK_BYTES", size)
    outcome = verify(first.encode("utf-16") + second.encode())
    assert (outcome.status, outcome.verdicts) == (2, ["valid", "malformed"])
    assert "changes its encoding" in outcome.lines[1]


def test_unnamed_columns_may_hold_an_index_and_notes(verify):
    assert verify(f",{HEADER},\n0,{ROW},a note\n").status == 0


HASH, OTHER_SIGNATURE = "5e" * 32, FORGED.signature.hex()
HONEST_CELLS = {
    "a second signer": {"cosigner": HASH, "cosignature": OTHER_SIGNATURE},
    "a list of hashes": {"proof": ",".join([HASH] * 4)},
    "a link": {"link": f"see https://example.com/tx/{OTHER_SIGNATURE}?block={HASH}, or ask"},
    "a token": {"token": f"{'e' * 36}.{'y' * 200}.{'s' * 86}"},
    "a certificate chain": {"chain": f"-----BEGIN CERTIFICATE-----\n{HASH}\n{HASH}\n-----END CERTIFICATE-----\n" * 2},
    "Japanese": {"note": "これは五月三日の支払いについての覚え書きです、ご確認ください。" * 20},
    "a long hex dump": {"dump": "ab " * 50_000},
    "padding": {"note": "café".ljust(200, "\0")},
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("cells", HONEST_CELLS.values(), ids=HONEST_CELLS)
def test_other_columns_may_hold_what_is_no_record(verify, cells, encoding):
    text = f"Export with the SHA-512 {OTHER_SIGNATURE}\n" + table([{"": 0} | record(GOOD) | cells])
    assert verify(text.encode(encoding)).status == 0


FILE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
FIELD_ENCODINGS = {"hex": lambda data: data.hex().encode(), "base64": base64.b64encode, "base58": base58.b58encode}
DAMAGED_FILES = int(os.environ.get("EDLANES_TEST_DAMAGED_FILES", 150))


def any_table(rng):
    """A writer of tables with columns in any order, some of them unnamed or left off."""
    names = rng.sample([*FIELDS, *rng.sample(["name", "note"], rng.randint(0, 2))], k=3)
    names += [name for name in [*FIELDS, "note"] if name not in names]
    dialect = {"delimiter": rng.choice(",\t;|"), "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
    title, empty_columns = rng.choice(["", "Export\n"]), dialect["delimiter"] * rng.choice([0, 0, 6])

    def write(records):
        rows = [{name: entry.get(name, "café") for name in names} for entry in records]
        return title + table(rows, **dialect).replace("\n", empty_columns + "\n", 1)

    return write


def any_json(rng):
    write = rng.choice([json_lines, json.dumps, lambda records: json.dumps(records, indent=1)])
    return lambda records: write([entry | {"note": "a"} for entry in records])


def damaged(rng, text):
    """With line ends and quotes lost or added around the values. A signature that is cut in two is none."""
    for _ in range(rng.randint(0, 3)):
        pattern = rng.choice(["\n", "\n", '"', "(?=\n)", "(?=café)", "(?<=café)", "(?<=[,\t;|\n])", "(?=[,\t;|])"])
        if places := list(re.finditer(pattern, text)):
            start, end = rng.choice(places).span()
            text = text[:start] + rng.choice(["", '"', '"', ',"', "\n", "\r", " ", "\u2028"]) + text[end:]
    return text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))


@pytest.mark.parametrize("any_format", [any_table, any_json])
@pytest.mark.parametrize("field_encoding", FIELD_ENCODINGS)
def test_no_damage_to_line_ends_quotes_or_joints_hides_a_forgery(verify, any_format, field_encoding):
    """The same damage to a file without a forgery often leaves the status 0, so it is not simply always refused."""
    good, forged = (
        record(item, lambda data: FIELD_ENCODINGS[field_encoding](data).decode()) for item in (GOOD, FORGED)
    )

    def outcome(seed, suspect):
        rng = random.Random(seed)
        write, encoding = any_format(rng), rng.choice(FILE_ENCODINGS)
        parts = [[good] * rng.randint(1, 2) for _ in range(rng.randint(1, 2))]
        part = rng.choice(parts)
        part[rng.randrange(len(part))] = suspect
        files = []
        for records in parts:
            text = damaged(rng, write(records))
            files.append(rng.choice([text, text.rstrip("\r\n")]).encode(encoding))
            encoding = rng.choice([encoding, rng.choice(FILE_ENCODINGS)])
        contents = rng.choice([b"", b"\n", b"\r\n", b"\n\n\n"]).join(files)
        return verify(contents, "--threads", 1, "--encoding", field_encoding), contents

    seeds = [f"{field_encoding} {number}" for number in range(DAMAGED_FILES)]
    for seed in seeds:
        (status, _, errors), contents = outcome(seed, forged)
        assert status != 0 and "internal error" not in errors, contents
    assert any(outcome(seed, good)[0].status == 0 for seed in seeds)
