"""Whatever a user gives the command, it prints as text: no control, line end or direction mark gets through."""

import subprocess

import pytest

from ..harness.paths import environment
from .support import COMMAND, GOOD, json_lines, record, table

NASTY = "x\x1b[2J\x9b\x7f\r\nforged line\u2028\u202e\x85"
FIELD_OPTIONS = ["--key-field", "--message-field", "--signature-field", "--name-field", "--records"]
VALUE_OPTIONS = ["--rule", "--threads", "--encoding", "--format", "--context-encoding", "--max-record-size"]


def assert_plain(output):
    lines = output.split("\n")
    assert output and all(line.isprintable() and not line.startswith("forged line") for line in lines), ascii(output)


@pytest.mark.parametrize(
    "arguments",
    [
        [NASTY],
        [f"--{NASTY}"],
        [f"--={NASTY}"],
        ["bench", NASTY],
        ["bench", "--seconds", NASTY],
        ["verify", NASTY],
        ["verify", "-", NASTY],
        ["verify", "-", f"--json={NASTY}"],
        ["verify", "--key", NASTY, "--signature", NASTY, NASTY],
        ["verify", "--context", NASTY[1:], "--context-encoding", "hex", "-"],
        *(["verify", option, NASTY, "-"] for option in VALUE_OPTIONS),
    ],
    ids=ascii,
)
def test_arguments(command, arguments):
    outcome = command(*arguments)
    assert outcome.status == 2
    assert_plain(outcome.err)


@pytest.mark.parametrize("option", FIELD_OPTIONS)
@pytest.mark.parametrize("output", [(), ("--json",)])
def test_names_of_fields(verify, option, output):
    plain, named = record(GOOD), record(GOOD) | {NASTY: NASTY}
    for contents in (json_lines([plain, named, {"a": named}]), table([plain]), table([named]), "1,2\n"):
        outcome = verify(contents, option, NASTY, *output)
        assert_plain(outcome.out + outcome.err)


@pytest.mark.parametrize("output", [(), ("--json",)])
def test_names_of_files(command, tmp_path, output):
    key, signature, message = (tmp_path / f"{name}{NASTY}" for name in "ksm")
    for path, contents in {key: GOOD.public_key, signature: GOOD.signature, message: b""}.items():
        path.write_bytes(contents)
    for files in (
        ["--key", key, "--signature", signature, message],
        ["--key", message, "--signature", signature, key],
        ["--key", key, "--signature", signature, "--message-encoding", "hex", key],
        [message],
    ):
        outcome = command("verify", *output, *files)
        assert_plain(outcome.out + outcome.err)


@pytest.mark.parametrize("variable", ["EDLANES_BACKEND", "EDLANES_METHOD"])
def test_the_environment(variable):
    done = subprocess.run([COMMAND, "bench"], env=environment(**{variable: NASTY}), capture_output=True)
    assert done.returncode == 2
    assert_plain(done.stderr.decode())
