"""`ed25519-zebra` on a bundle. Its own tests must pass, and only they may still need dalek."""

import json
import re
import shutil
from pathlib import Path

import pytest

from ..gen.bundle.support import new_folder
from ..gen.packages.support import cargo, package, require_target

VERSION = "5.0.0"
_DALEK = r"(?ms)^use curve25519_dalek::.*?;"
_ADAPTER = "use crate::adapter::{self, Scalar};\nuse sha2::digest::Update;"


def _body(head, new):
    """The body of the method whose head matches. Its closing brace is the first at a method's depth."""
    return rf"(?ms)({head}[^{{]*\{{).*?^    \}}", rf"\1 {new} }}"


# By file: each pattern, and what replaces its one match.
EDITS = {
    "Cargo.toml": [
        (r' +"curve25519-dalek/alloc",', '"lanes/alloc",'),
        (r"\[dependencies.curve25519-dalek\]", "[dev-dependencies.curve25519-dalek]"),
        (r"\Z", '\n[dependencies.lanes]\npath = "../lanes"\ndefault-features = false\n'),
    ],
    "src/lib.rs": [(r"mod error;", r"mod adapter;\n\g<0>")],
    "src/batch.rs": [
        (_DALEK, _ADAPTER),
        _body(
            r"pub fn verify<",
            "adapter::verify_all(self.signatures.iter().flat_map(|(key, all)| all.iter().map(move |it| (&key.0, it))))",
        ),
    ],
    "src/verification_key.rs": [
        (_DALEK, _ADAPTER),
        (r".* minus_A: EdwardsPoint,", ""),
        _body(r"fn default\(", "Self { A_bytes: core::array::from_fn(|at| u8::from(at == 0)).into() }"),
        _body(
            r"fn try_from\(bytes: VerificationKeyBytes", "adapter::check_key(bytes.0).map(|()| Self { A_bytes: bytes })"
        ),
        _body(r"fn verify_prehashed\(", "adapter::verify(&self.A_bytes.0, signature, k)"),
    ],
    "src/signing_key.rs": [
        (_DALEK, "use crate::adapter;"),
        (r"(?m)^    s: Scalar,\n    prefix: .*", ""),
        (r"signing_key\.s\.to_bytes\(\)", "signing_key.seed"),
        _body(r"fn from\(seed: ", "Self { seed, vk: VerificationKey { A_bytes: adapter::public_key(&seed).into() } }"),
        _body(r"pub fn sign\(", "adapter::sign(&self.seed, msg)"),
    ],
}


def fetched(parent):
    cargo(parent, "new", "--lib", "--vcs=none", "fetcher")
    cargo(parent / "fetcher", "add", f"ed25519-zebra@={VERSION}")
    packages = json.loads(cargo(parent / "fetcher", "metadata", "--format-version=1"))["packages"]
    (manifest,) = (each["manifest_path"] for each in packages if each["name"] == "ed25519-zebra")
    return shutil.copytree(Path(manifest).parent, parent / "zebra")


@pytest.fixture(scope="module")
def ported():
    folder = fetched(new_folder())
    package("rust", "--ops", "verify,combined,sign,dsm", parent=folder.parent)
    shutil.copy(Path(__file__).with_name("adapter.rs"), folder / "src")
    for name, edits in EDITS.items():
        text = (folder / name).read_text()
        for pattern, new in edits:
            text, count = re.subn(pattern, new, text)
            assert count == 1, (name, pattern)
        (folder / name).write_text(text)
    return folder


def test_its_own_tests_pass(ported):
    assert "test conformance ... ok" in cargo(ported, "test", "--features=pem", "--tests")


def test_it_needs_dalek_no_longer(ported):
    dependencies = cargo(ported, "tree", "--edges=normal,build", "--features=pem")
    assert "lanes" in dependencies
    assert "dalek" not in dependencies


def test_it_still_builds_for_webassembly(ported):
    cargo(ported, "build", "--target", require_target("wasm32-unknown-unknown"))
