"""`edlanes generate`."""

import gc
from pathlib import Path

from ..errors import GeneratorError
from ..pipeline.folder import write_folder
from ..pipeline.passes import generate
from .arguments import add_generator_arguments, options_from
from .terminal import Parser, failure, note

_GC_THRESHOLD = 1_000_000  # nearly every instruction lives to the end, so searching them for cycles only costs time


def main(argv: list[str]) -> int:
    parser = Parser(
        prog="edlanes generate",
        description="Derive and check the formulas, and write the kernels, tables, headers and manifest.",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    add_generator_arguments(parser)
    arguments = parser.parse_args(argv)
    gc.set_threshold(_GC_THRESHOLD)
    try:
        files = generate(options_from(arguments))
        stale = write_folder(arguments.out, files)
    except (GeneratorError, OSError) as error:
        return failure("edlanes generate", error)
    for path in stale:
        note(f"edlanes generate: {path} is left from an earlier run, and is not part of this one")
    formulas = sum(name.startswith("formulas/") for name in files)
    note(f"Checked the formulas, and wrote {len(files) - formulas} files and {formulas} formulas to {arguments.out}")
    return 0
