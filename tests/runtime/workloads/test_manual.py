"""The C program of docs/verifying.md."""

import re

from ...harness.paths import BUILD, ROOT, run


def test_the_program_in_the_manual_prints_what_it_says(tmp_path):
    page = (ROOT / "docs" / "verifying.md").read_text()
    blocks = dict(re.findall(r"^```(c|text)\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    source, program = tmp_path / "main.c", tmp_path / "main"
    source.write_text(blocks["c"])
    run(
        "cc",
        "-std=c11",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I",
        ROOT / "runtime",
        source,
        BUILD / "libedlanes.a",
        "-o",
        program,
    )
    assert run(program) == blocks["text"]
