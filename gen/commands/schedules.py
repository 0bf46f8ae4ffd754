"""`make schedules`: brings the stored schedules of a shipped model up to date."""

import sys
from collections.abc import Collection, Mapping

from ..assembly.instruction_set import instruction_set
from ..cpus.catalog import native_model, shipped_model
from ..cpus.host import this_host
from ..cpus.shipped import searched_path, shipped_names
from ..cpus.write import schedules_text
from ..descriptions.backends import BACKENDS
from ..descriptions.models import Model, Schedule
from ..errors import GeneratorError
from ..pipeline.disk import write_file
from ..pipeline.options import Options
from ..pipeline.passes import build_target
from ..timing.native import workshop
from ..tune.blocks import BlockSearch, UntimedSearch
from ..tune.engine import Engine
from .arguments import seconds
from .terminal import Parser, failure, show

_HEADING = "# Written by `make schedules`. It continues the model of the same name.\n"


def _save(model: Model, schedules: Mapping[str, Schedule]) -> None:
    write_file(searched_path(model.name), _HEADING + schedules_text(schedules))


def _model_and_search(cpu: str | None) -> tuple[Model, type[BlockSearch]]:
    host = this_host()
    native = native_model(host)
    if host.is_described_by(native) and cpu in (None, native.name):
        return native, BlockSearch
    if not cpu:
        raise GeneratorError(
            "no shipped model describes this CPU; name one with --cpu, or make a model of your own with `edlanes tune`"
        )
    model = shipped_model(cpu)
    vectors = (BACKENDS[name].vectors for name in model.choices)
    if not all(each and instruction_set(each).form for each in vectors):
        raise GeneratorError(f"the search cannot write the instructions of {cpu}; give a model of an x86 CPU")
    show(f"This CPU is no {cpu}, so nothing is timed, and each gain is a prediction.")
    return model, UntimedSearch


def refresh(again: list[str], each_thousand: float, backends: Collection[str] = (), cpu: str | None = None) -> None:
    """Only `backends` are searched, if any are named. The schedules of the others stay."""
    model, search_type = _model_and_search(cpu)
    with workshop() as shop:
        engine = Engine(shop)
        targets = {name: build_target(name, Options(backends=(name,), model=model)) for name in model.choices}
        searches = [search_type(engine, each.assembly, name) for name, each in targets.items() if each.assembly]
    names = {digest: part.visit.routine.name for search in searches for digest, part in search.parts.items()}
    if unknown := set(again) - {*names.values(), "all"}:
        raise GeneratorError(
            f"{min(unknown)} has no hot block; give all, or some of {', '.join(sorted({*names.values()}))}"
        )
    schedules = {digest: each for digest, each in model.schedules.items() if digest in names}
    _save(model, schedules)
    for search in (each for each in searches if not backends or each.backend in backends):
        due = [each for each in search.parts if each not in schedules or {names[each], "all"} & set(again)]
        limit = each_thousand * sum(len(search.parts[each].visit.block.selected) for each in due) / 1000
        show(f"{model.name}, {search.backend}: {len(due)} of {len(search.parts)} blocks, in {limit:.0f} s")
        for finding in search.run(due, limit):
            schedules[finding.digest] = finding.schedule
            _save(model, schedules)
            show(f"{finding.schedule.block}: it gains {finding.speed_up - 1:.1%}")


def main() -> int:
    parser = Parser(
        prog="make schedules ARGS=",
        description="Search for the hot blocks that have no stored schedule, and drop the schedules that fit none.",
        epilog="Each block is saved as it is done. Run `make generate` afterwards.",
    )
    parser.add_argument("again", nargs="*", metavar="ROUTINE", help="also try to improve these, or `all`")
    parser.add_argument(
        "--seconds", type=seconds, default=40, help="for each thousand instructions (default: %(default)s)"
    )
    parser.add_argument("--backend", action="append", choices=BACKENDS, help="search only this one; may be repeated")
    parser.add_argument("--cpu", choices=shipped_names(), metavar="MODEL", help="the model (default: this CPU's)")
    arguments = parser.parse_args()
    try:
        refresh(arguments.again, arguments.seconds, arguments.backend or (), arguments.cpu)
    except (GeneratorError, OSError) as error:
        return failure("make schedules", error)
    return 0


if __name__ == "__main__":
    sys.exit(main())
