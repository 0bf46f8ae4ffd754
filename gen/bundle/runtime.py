"""The runtime as a bundle has it: the files that its operations list, under its prefix."""

import re
from pathlib import Path, PurePosixPath

from ..assembly.instruction_set import instruction_set
from ..descriptions.backends import BACKENDS
from ..printers.public import public_header, with_prefix
from ..schemes.sources import CPU, HOST, files
from .recipe import Recipe

FOLDER = Path(__file__).parents[2] / "runtime"  # beside the generator, in a checkout and in a wheel alike


def runtime_files(recipe: Recipe) -> dict[str, str]:
    """Each file's text, without its licence line."""
    options = recipe.options
    paths = [*CPU, *files("bundle", "self_test.h")]
    paths += (path for operation in recipe.operations.values() for path in operation.sources)
    texts = {}
    if not recipe.kernels_only:
        paths += HOST + files("bundle", "choice.c" if options.fallback else "vector_choice.c")
        texts["edlanes.h"] = public_header(options.scheme, recipe.operations, reads_environment=False)
    for path in paths:
        texts[PurePosixPath(path).name] = (FOLDER / path).read_text(encoding="utf-8").partition("\n")[2]
    return {with_prefix(name, options.prefix): with_prefix(text, options.prefix) for name, text in texts.items()}


def package_runtime(recipe: Recipe) -> dict[str, str]:
    """The same for Go or Rust, without the licence and the empty line after it."""
    language, options = recipe.language, recipe.options
    vectors = filter(None, (BACKENDS[name].vectors for name in options.backends))
    names = language.sources(recipe.operations, {instruction_set(each).go.architecture for each in vectors})
    texts = {name: (FOLDER / language.name / name).read_text(encoding="utf-8").partition("\n\n")[2] for name in names}
    return {name: re.sub(r"\bedlanes", options.prefix, text) for name, text in texts.items()}
