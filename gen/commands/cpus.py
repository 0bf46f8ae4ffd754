"""`edlanes cpus`."""

from tabulate import tabulate

from ..cpus.catalog import find_model, native_advice, native_model, shipped_model
from ..cpus.host import this_host
from ..cpus.shipped import shipped_names, shipped_text
from ..cpus.write import model_text
from ..errors import GeneratorError
from .terminal import Parser, failure, note


def _list() -> None:
    host = this_host()
    native = native_model(host) if host.backends else None
    rows = []
    for model in map(shipped_model, shipped_names()):
        mark = "native" if native and native.name == model.name else ""
        rows.append([model.name, model.description, ", ".join(model.choices), mark])
    print(tabulate(rows, ["Name", "CPU", "Backends", ""], "plain"))
    if native and not host.is_described_by(native):
        note(native_advice(host, native))


def main(argv: list[str]) -> int:
    parser = Parser(
        prog="edlanes cpus", description="List the CPU models, or print one as a start for a model of your own."
    )
    parser.add_argument("model", nargs="?", metavar="MODEL", help="a name, `native`, or a file to check")
    request = parser.parse_args(argv).model
    try:
        if request is None:
            _list()
        elif request in shipped_names():
            print(shipped_text(request), end="")
        else:
            print(model_text(find_model(request, note)), end="")
    except GeneratorError as error:
        return failure("edlanes cpus", error)
    return 0
