"""The public vectors, from the registries and from the folder that EDLANES_VECTORS names."""

import json

import pytest

from .cases import Case
from .paths import VECTOR_FOLDERS
from .reference import Item

HONEST_FILES = ["rfc8032", "sign-input", "protocol-rfcs", "real-world"]
CRAFTED_FILES = ["speccheck", "zip215", "cctv", "wycheproof", "acvp"]
# By a word in the file's name.
SOURCES = {
    "rfc8032": "RFC 8032",
    "rfc7748": "RFC 7748",
    "rfc9496": "RFC 9496",
    "protocol-rfcs": "RFCs 8037, 8080, 8410 and 8463",
    "sign-input": "github.com/pyca/ed25519",
    "real-world": "the test data of stellar/go, gagliardetto/solana-go and transparency-dev/witness on github.com",
    "zip215": "github.com/hdevalence/ed25519consensus",
    "cctv": "github.com/C2SP/CCTV",
    "speccheck": "github.com/novifinancial/ed25519-speccheck",
    "wycheproof": "github.com/C2SP/wycheproof",
    "acvp": "github.com/usnistgov/ACVP-Server",
    "jq255": "github.com/doubleodd/py-jq255",
    "do255": "github.com/doubleodd/py-do255",
}


def find(file):
    return next((folder / file for folder in VECTOR_FOLDERS if (folder / file).is_file()), None)


def records_in(file):
    if not (path := find(file)):
        source = next(text for word, text in SOURCES.items() if word in file)
        pytest.skip(f"NOT TESTED: the public vectors {file}, from {source}. See docs/building.md#public-vectors")
    return [json.loads(line) for line in path.read_text().splitlines()]


def records(name, scheme="ed25519"):
    return records_in(f"{scheme}-{name}.jsonl")


def to_case(record):
    item = Item(*(bytes.fromhex(record[field]) for field in Item._fields))
    other_variant = "context" in record or "prehash" in record  # Ed25519ctx and Ed25519ph
    return Case(record["name"], item, published=False if other_variant else record.get("valid"))


def records_of(*files):
    """Those of each (name, scheme) that is present. A test is skipped only if none is."""
    present = [each for each in files if find(f"{each[1]}-{each[0]}.jsonl")] or files
    return [record for each in present for record in records(*each)]


def vector_cases(*names):
    """A signature of the wrong length cannot be given to the library at all."""
    found = records_of(*((name, "ed25519") for name in names))
    return [to_case(record) for record in found if len(record["signature"]) == 2 * 64]
