"""`--records` and dotted fields, and the errors that lead to them."""

import json
import shlex

import pytest

from edlanes.cli import source

from .support import BAD, OK, RECORDS, VERDICTS, json_lines, table

NESTED = [
    {"by": {"public_key": key}, "tx": {"message": message, "proofs": [{"signature": signature}]}}
    for key, message, signature in map(dict.values, RECORDS)
]
REPLY = {"message": "OK", "links": [{"rel": "next"}], "result": {"count": 3, "items": RECORDS}, "after": [1]}
DOTTED = "--key-field", "by.public_key", "--message-field", "tx.message", "--signature-field", "tx.proofs.0.signature"


@pytest.fixture(autouse=True, params=[source.BLOCK_BYTES, 13], ids=["whole", "in pieces"])
def any_block_size(request, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", request.param)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(REPLY),
        json.dumps(REPLY, indent=2),
        json.dumps({"records": RECORDS}).replace("[", "[\n").replace("}, ", "},\n"),
        json.dumps({"records": RECORDS}).replace("}, ", "},\n"),
        json.dumps({"a.b": [{"c": RECORDS}]}),
        json_lines([{"page": RECORDS[:1]}, {"page": RECORDS[1:]}]),
        json_lines(NESTED),
        json.dumps(NESTED),
        json_lines([{"public_key": entry["public_key"], "tx": entry} for entry in RECORDS]),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("limit", [600, 1 << 24])
def test_the_error_gives_options_that_work(verify, text, limit):
    outcome = verify(text, "--max-record-size", limit)
    assert outcome.status == 2
    options = shlex.split(outcome.lines[0].partition("; give ")[2].partition(";")[0])
    outcome = verify(text, "--max-record-size", limit, *options)
    assert (outcome.verdicts, outcome.status) == (VERDICTS, 1)


def test_both_kinds_of_path_at_once(verify):
    records = [{"junk": list(range(3000)), **entry, "meta": {"id": 7}} for entry in NESTED]
    outcome = verify(json.dumps({"a": {"b": records}}), "--records", "a.b", "--name-field", "meta.id", *DOTTED)
    assert outcome.lines == [f"{verdict} record {n} '7'" for n, verdict in enumerate(VERDICTS, 1)]


@pytest.mark.parametrize("write", [json_lines, json.dumps, table])
def test_a_name_may_hold_dots(verify, write):
    records = [dict(zip(DOTTED[1::2], entry.values(), strict=True)) for entry in RECORDS]
    assert verify(write(records), *DOTTED).verdicts == VERDICTS


@pytest.mark.parametrize("extra", ['"tx": null', '"tx": {"message": "00"}', '"tx.message": "00"'])
@pytest.mark.parametrize("wrap", ["{}", "[{}]"])
def test_a_path_that_leads_two_ways_is_refused(verify, wrap, extra):
    (line,) = verify(wrap.format(f"{json.dumps(NESTED[0])[:-1]}, {extra}}}"), *DOTTED).lines
    assert line.startswith("malformed") and "more than once" in line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'{{"a": [{OK}], "a": []}}', "'a' is there more than once"),
        (f'{{"a": [{OK}], "a": {BAD}}}', "'a' is there more than once"),
        (f'{{"a": [{OK}], "b": [{BAD}]}}', "the record at 'b.0' is outside --records, and was not checked; add"),
        (f'{{"b": {{"c": {BAD}}}, "a": [{OK}]}}', "the record at 'b.c' is outside"),
        (f'{{"b": [{"0," * 5000}{BAD}], "a": [{OK}]}}', "the record at 'b.5000' is outside"),
        (f'{{"a": [{OK}], {BAD[1:]}', "the top of a document"),
        (f'{{"a": [{OK}]}} {{"b": [{BAD}]}}', "no array at 'a'; try --records 'b'"),
        (f'{{"a": [{OK}]}} [{BAD}]', "no array at 'a'; leave out --records"),
        (f'{{"a": [{OK}]}} {{"a": {BAD}}}', "no array at 'a'"),
        (f'{{"a": [{OK}]}} "text"', "no array at 'a'"),
        (f'{{"a": [{OK}]', "cut short"),
    ],
    ids=range(11),
)
def test_nothing_beside_the_array_is_left_unchecked(verify, text, cause):
    outcome = verify(text, "--records", "a")
    assert (outcome.status, outcome.lines[0]) == (2, "valid record 1")
    assert cause in outcome.out + outcome.err


def test_several_arrays(verify):
    text = f'{{"a": [{OK}], "b": [{OK}]}}'
    outcome = verify(text, "--records", "b", "--records", "a")
    assert (outcome.status, outcome.verdicts) == (0, ["valid", "valid"])
    assert "no array at 'c'" in verify(text, "--records", "a", "--records", "b", "--records", "c").err
