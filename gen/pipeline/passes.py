"""The whole generator, as one list of passes from formulas to text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..algorithms.custom import check_custom, custom_export
from ..algorithms.exports import HASH_KERNEL, exports
from ..assembly.compile import Assembly
from ..cpus.catalog import shipped_model
from ..descriptions.backends import BACKENDS, Choices
from ..descriptions.models import Model
from ..formulas.check import check
from ..ir.program import Export
from ..printers.public import public_header
from ..printers.templates import render
from .collisions import check_names
from .files import files_of, stamp
from .laws import check_claimed_law
from .limits import check_limits
from .options import Options
from .target import Target, build_unit

_SETS_IN_GO_LIBRARY = ("hash", "secret", "keys", "sign", "ladder")


@dataclass
class Build:
    options: Options
    targets: Sequence[Target]
    files: dict[str, str] = field(default_factory=dict)


Pass = Callable[[Build], None]


def check_formulas(build: Build) -> None:
    """The algorithms can reach no formula with a law but through the group, so this is all of them."""
    options, group = build.options, build.options.scheme.group
    for formula in group.formulas if options.prime is None else ():
        check(formula, group.laws)
    prime, constants = (options.prime, {}) if options.prime else (group.curve.prime, group.curve.constants)
    for formula in dict.fromkeys(each for kernel in options.own_kernels for each in (*kernel.callees, kernel)):
        check_custom(formula, group.laws, prime)
        if formula.law:
            check_claimed_law(formula, group.laws, prime, constants)


def choose_limbs(target: Target) -> None:
    options, scheme = target.options, target.options.scheme
    if options.small:
        scheme = replace(scheme, group=replace(scheme.group, quads=None, deals=False, tiny=options.tiny))
    target.unit = build_unit(target.backend, target.choices, options.prime or scheme)


def lower_algorithms(target: Target) -> None:
    """To routines of the IR. Carries and biases are placed on the way, from computed bounds."""
    families = target.interface.families
    target.exports = exports(target.unit, families, target.options.groups)
    for formula in target.options.own_kernels:
        target.exports.append(custom_export(target.unit, families["field"], formula, target.exports))
    if target.timer:
        target.exports = [Export("timed", each.name, each, public=False) for each in target.routines]


def leave_out_kernels(target: Target) -> None:
    """Even with no fallback, the runtime hashes a lone message in C, and may wipe registers on any CPU.

    Go cannot wipe its own stacks, so its fallback leaves hashing, signing and key exchange to the standard library.
    """
    if target.options.language == "go" and not target.backend.vectors:
        sets = [name for name in target.options.groups if name in _SETS_IN_GO_LIBRARY]
        theirs = {each.name for each in exports(target.unit, target.interface.families, sets)}
        target.exports = [each for each in target.exports if each.name not in theirs]
    if not target.can_be_chosen:
        private = (each for each in target.exports if not each.public)
        target.exports = [each for each in private if each.name in (HASH_KERNEL, "wipe_registers")]


def _guide(model: Model, choices: Choices) -> Model:
    """The model whose ports and latencies the scheduler follows."""
    return shipped_model(choices.order_as) if choices.order_as else model


def collect_blocks(target: Target) -> None:
    backend, model, choices = target.backend, target.model, target.choices
    if model and backend.vectors:
        cores = model.core(backend), _guide(model, choices).core(backend)
        target.assembly = Assembly(target.exports, backend.vectors, *cores, choices, target.names, target.timer)


def restore_schedules(target: Target) -> None:
    """A model that follows another's figures gets its schedules too."""
    if target.assembly and target.model:
        guide = _guide(target.model, target.choices)
        target.assembly.restore_schedules({**guide.schedules, **target.model.schedules})


def print_files(build: Build) -> None:
    options = build.options
    build.files = files_of(build.targets, options, stamp())
    if options.is_for_library:
        header = public_header(options.scheme, options.scheme.operations, reads_environment=True)
        build.files["edlanes.h"] = render("stamp", stamp=stamp()) + header


def _each_backend(step: Callable[[Target], None]) -> Pass:
    def run(build: Build) -> None:
        for target in build.targets:
            step(target)

    return run


def _each_assembly(step: Callable[[Assembly], None]) -> Pass:
    """A C compiler does these for the backends in C."""
    return _each_backend(lambda target: step(target.assembly) if target.assembly else None)


PASSES: tuple[Pass, ...] = (
    check_formulas,
    _each_backend(choose_limbs),
    _each_backend(lower_algorithms),
    _each_backend(check_names),
    _each_backend(leave_out_kernels),
    _each_backend(collect_blocks),
    _each_assembly(Assembly.select_instructions),
    _each_backend(restore_schedules),
    _each_assembly(Assembly.schedule_blocks),
    _each_assembly(Assembly.allocate_registers),
    _each_assembly(Assembly.check_allocation),
    _each_assembly(Assembly.add_wipes),
    _each_assembly(Assembly.predict_cycles),
    _each_assembly(Assembly.lay_out_frames),
    _each_assembly(Assembly.write_entries),
    _each_backend(check_limits),
    print_files,
)


def _run(passes: Sequence[Pass], options: Options, targets: Sequence[Target]) -> Build:
    build = Build(options, targets)
    for step in passes:
        step(build)
    return build


def generate(options: Options | None = None) -> dict[str, str]:
    """Each file's text, by its path. The same options give the same bytes on every machine."""
    options = options or Options()
    return _run(PASSES, options, [Target(BACKENDS[name], options) for name in options.backends]).files


def build_target(name: str, options: Options, timer: str = "") -> Target:
    """One backend, through every pass but the last."""
    return _run(PASSES[:-1], options, [Target(BACKENDS[name], options, timer)]).targets[0]
