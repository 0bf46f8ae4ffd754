"""The C runtime as a bundle has it: the files that its operations list, under its prefix."""

from pathlib import Path, PurePosixPath

from ..printers.public import public_header, with_prefix
from ..schemes.sources import CPU, files
from .recipe import Recipe

FOLDER = Path(__file__).parents[2] / "runtime"  # beside the generator, in a checkout and in a wheel alike


def runtime_files(recipe: Recipe) -> dict[str, str]:
    """Each file's text, without its licence line."""
    options = recipe.options
    paths = [*CPU, *files("bundle", "self_test.h")]
    paths += (path for operation in recipe.operations.values() for path in operation.sources)
    texts = {}
    if not recipe.kernels_only:
        paths += files("bundle", "choice.c" if options.fallback else "vector_choice.c")
        texts["edlanes.h"] = public_header(options.scheme, recipe.operations, reads_environment=False)
    for path in paths:
        texts[PurePosixPath(path).name] = (FOLDER / path).read_text(encoding="utf-8").partition("\n")[2]
    return {with_prefix(name, options.prefix): with_prefix(text, options.prefix) for name, text in texts.items()}
