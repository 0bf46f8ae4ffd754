import base64
import json
import re

import base58
import pytest

from ..harness.reference import sign
from .support import FIELDS, GOOD, ITEMS, VERDICTS, detached_options, json_lines, record, table

ENCODERS = {
    "hex": bytes.hex,
    "base64": lambda data: base64.b64encode(data).decode(),
    "base64url": lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
    "base58": lambda data: base58.b58encode(data).decode(),
}


@pytest.mark.parametrize("encoding", ENCODERS)
def test_each_encoding(verify, encoding):
    records = [record(item, ENCODERS[encoding]) for item in ITEMS]
    assert verify(json_lines(records), "--encoding", encoding).verdicts == VERDICTS


def test_each_field_has_its_own_encoding(verify):
    item = sign(bytes(32), b"\0\0leading zeros")
    entry = record(
        item, ENCODERS["base58"], public_key=item.public_key.hex(), signature=ENCODERS["base64"](item.signature)
    )
    options = "--encoding", "base58", "--key-encoding", "hex", "--signature-encoding", "base64"
    outcome = verify(json_lines([entry]), *options)
    assert (outcome.verdicts, outcome.status) == (["valid"], 0)


@pytest.mark.parametrize("asked", ENCODERS)
@pytest.mark.parametrize("written", ENCODERS)
def test_another_encoding_is_suggested_and_never_used(verify, written, asked):
    (line,) = verify(json_lines([record(GOOD, ENCODERS[written])]), "--encoding", asked).lines
    if written == asked:
        assert line == "valid line 1"
    else:
        assert line.startswith("malformed")
        assert re.search(rf"--\w+-encoding {written}\b", line)


def test_text_is_suggested_for_a_message_in_words(verify):
    (line,) = verify(json_lines([record(GOOD, message="hello world")])).lines
    assert line == "malformed line 1: message is not hex: it holds 'h' (try --message-encoding text)"


def signed_text(text):
    return record(sign(bytes(32), text.encode()), message=text)


TEXTS = [" padded\t", "two\r\nlines\n\n\r", "e\u0301 \xe9 😀", "0xCAFE", "", 'say "a,b"', "\ufeffa\u2028b\x0c", "a\0b"]
TEXTS += ["\ufdef?\ufdef=", 'NaN,] \\ud800 \\\\" \\', "1" * 300]


@pytest.mark.parametrize("file_encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "write",
    [
        json_lines,
        json.dumps,
        lambda records: json.dumps(records, ensure_ascii=False),
        lambda records: table(records, lineterminator="\r\n"),
    ],
)
def test_a_text_message_is_taken_exactly(verify, write, file_encoding):
    contents = write([signed_text(text) for text in TEXTS]).encode(file_encoding)
    assert verify(contents, "--message-encoding", "text").verdicts == ["valid"] * len(TEXTS)


@pytest.mark.parametrize("write", [json_lines, json.dumps, table])
def test_a_long_message_is_taken_exactly(verify, write):
    records = [signed_text("".join(TEXTS) * 2000), signed_text("short")]
    assert verify(write(records), "--message-encoding", "text").verdicts == ["valid", "valid"]


@pytest.mark.parametrize(
    ("header", "row", "signed", "expected"),
    [
        (", ", "{}, pay five, {}", "pay five", "valid"),
        (", ", '{}, " pay, five", {}', " pay, five", "valid"),
        (", ", "{}, , {}", "", "valid"),
        (", ", "{}, pay five,{}", " pay five", "valid"),
        (", ", "{}, pay five,{}", "pay five", "invalid"),
        (",", "{}, pay five ,{}", " pay five ", "valid"),
        (", ", "{},   pay five, {}", "pay five", "a space"),
        (",", "{}, pay five, {}", "pay five", "a space"),
        (" , ", "{} , pay five , {}", "pay five", "a space"),
        (" , ", '{} , "pay five" , {}', "pay five", "a space"),
    ],
)
def test_spaces_around_a_text_message(verify, header, row, signed, expected):
    entry = signed_text(signed)
    text = header.join(entry) + "\n" + row.format(entry["public_key"], entry["signature"])
    (line,) = verify(text, "--message-encoding", "text").lines
    assert line == f"{expected} line 2" or (line.startswith("malformed") and expected == "a space" and expected in line)


def test_quotes_as_plain_text(verify):
    entry = signed_text('"quoted"')
    text = "\t".join(entry) + "\n" + "\t".join(entry.values())
    assert verify(text, "--message-encoding", "text", "--no-quotes").verdicts == ["valid"]


def test_text_that_is_not_unicode_is_malformed(verify):
    contents = table([signed_text("café"), signed_text("tea")]).encode("cp1252")
    first, second = verify(contents, "--message-encoding", "text").lines
    assert "save the file as UTF-8" in first
    assert second == "valid line 3"


@pytest.mark.parametrize(
    ("encoding", "message", "cause"),
    [("base64", "AA==AA==", "holds '='"), ("base64", "AAAAA", "too many or too few"), ("base58", "2" * 9000, "limit")],
    ids=["inner padding", "length", "long base58"],
)
def test_a_message_that_does_not_decode(verify, encoding, message, cause):
    (line,) = verify(json_lines([record(GOOD, message=message)]), "--message-encoding", encoding).lines
    assert line.startswith("malformed") and cause in line


@pytest.fixture
def no_long_base58(monkeypatch):
    """The decoder takes quadratic time, so it must not be given long text."""
    decode = base58.b58decode

    def checked(text):
        assert len(text) < 400
        return decode(text)

    monkeypatch.setattr(base58, "b58decode", checked)


@pytest.mark.usefixtures("no_long_base58")
@pytest.mark.parametrize("encoding", ["hex", "base58"])
@pytest.mark.parametrize("start", ["z", "did:key:z"])
@pytest.mark.parametrize("field", FIELDS)
def test_a_long_field_is_refused_by_its_length(verify, tmp_path, field, start, encoding):
    entry = record(GOOD, ENCODERS[encoding], message=ENCODERS[encoding](bytes(64))) | {field: start + "x" * 8000}
    options = "--prehashed", "--encoding", encoding
    (line,) = verify(json_lines([entry]), *options).lines
    assert line.startswith("malformed") and ("characters long, too long for" in line or "is a did:key" in line)
    files = detached_options(tmp_path, entry["public_key"].encode(), entry["signature"].encode())
    outcome = verify(entry["message"], *options, *files)
    assert outcome.status == 2 and "internal error" not in outcome.err


@pytest.mark.usefixtures("no_long_base58")
def test_long_base58_is_not_decoded_for_a_suggestion_or_a_context(verify):
    assert "--message-encoding base58" in verify(json_lines([record(GOOD, message="x" * 8000)])).out
    assert "past the limit" in verify(json_lines(), "--context", "x" * 8000, "--context-encoding", "base58").err
