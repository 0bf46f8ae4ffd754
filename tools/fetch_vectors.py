"""Usage: fetch_vectors.py FOLDER

Takes the public vectors that registries ship, and writes them in the form that the tests read. No package is run.
"""

import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

PYCA, WYCHEPROOF = "cryptography-vectors==50.0.2", 'wycheproof = "=0.7.0"'
Record = dict[str, object]
Files = dict[str, list[Record]]
_WYCHEPROOF_FILES = {
    "ed25519": {"message": "msg", "signature": "sig"},
    "ed448": {"message": "msg", "signature": "sig"},
    "x25519": {"scalar": "private", "u": "public", "output": "shared"},
    "x448": {"scalar": "private", "u": "public", "output": "shared"},
    "ecdh_secp256r1_ecpoint": {"scalar": "private", "point": "public", "output": "shared"},
}


def _sign_input(text: str) -> Iterator[Record]:
    """A secret there ends with its public key, and a signature with its message."""
    for number, line in enumerate(text.splitlines(), 1):
        secret, key, message, signed, _ = line.split(":")
        fields = {"public_key": key, "message": message, "signature": signed[:128], "seed": secret[:64]}
        yield {"name": f"sign.input line {number}", **fields, "valid": True}


def from_pyca(work: Path) -> Files:
    options = "--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", f"--dest={work}"
    subprocess.run([sys.executable, "-m", "pip", "download", *options, PYCA], check=True)
    folder = zipfile.Path(next(work.glob("*.whl")), "cryptography_vectors/asymmetric/")
    return {"ed25519-sign-input": [*_sign_input((folder / "Ed25519/sign.input").read_text())]}


def _wycheproof(path: Path, fields: dict[str, str]) -> Iterator[Record]:
    for group in json.loads(path.read_text())["testGroups"]:
        key = {"public_key": group["publicKey"]["pk"]} if "publicKey" in group else {}
        for test in group["tests"]:
            values = {ours: test[theirs] for ours, theirs in fields.items()}
            yield {"name": f"tcId {test['tcId']}", **key, **values, "expected": test["result"], "flags": test["flags"]}


def from_wycheproof(work: Path) -> Files:
    manifest = work / "Cargo.toml"
    manifest.write_text(f'[package]\nname = "vectors"\n[lib]\npath = "lib.rs"\n[dependencies]\n{WYCHEPROOF}\n')
    command = "cargo", "metadata", "--quiet", "--format-version=1", f"--manifest-path={manifest}"
    packages = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["packages"]
    crate = next(Path(each["manifest_path"]).parent for each in packages if each["name"] == "wycheproof")
    return {
        f"{name}-wycheproof": [*_wycheproof(crate / f"src/data/{name}_test.json", fields)]
        for name, fields in _WYCHEPROOF_FILES.items()
    }


def main(folder: Path) -> None:
    with TemporaryDirectory() as work:
        files = from_pyca(Path(work)) | from_wycheproof(Path(work))
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in files.items():
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
