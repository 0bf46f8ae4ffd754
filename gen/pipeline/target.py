"""One backend on its way from formulas to machine code. Each pass fills in some of it."""

from dataclasses import dataclass, field, replace

from ..assembly.compile import Assembly
from ..cpus.catalog import shipped_model
from ..descriptions.backends import BACKENDS, LONG_PRODUCT, RADIX_PRIME, Backend, Choices
from ..descriptions.models import Model
from ..descriptions.primes import field_name
from ..descriptions.scheme import Scheme
from ..formulas.graph import Formula
from ..ir.names import Names
from ..ir.program import Export, Routine, formulas_of, reachable
from ..limbs.arithmetic import Field
from ..limbs.choose import choose_field
from ..limbs.radix import Radix
from ..lowering.kernel import Unit
from ..printers.interface import Interface
from ..printers.kernel_table import Column
from ..printers.portable_stack import stack_in_c
from .options import Options
from .routes import most_alone


@dataclass
class Target:
    backend: Backend
    options: Options
    timer: str = ""  # a function that each phase calls as it starts. Every routine then gets an entry of its own
    unit: Unit = field(init=False)
    exports: list[Export] = field(init=False)
    assembly: Assembly | None = field(init=False, default=None)  # a backend in C has none

    @property
    def model(self) -> Model | None:
        return model_for(self.backend, self.options)

    @property
    def cpu(self) -> str | None:
        return self.model.name if self.model else None

    @property
    def can_be_chosen(self) -> bool:
        return self.options.fallback or bool(self.backend.vectors)

    @property
    def choices(self) -> Choices:
        fastest = self._fastest_choices
        if self.options.tiny:
            return fastest.tiniest()
        return fastest.smallest() if self.options.small else fastest

    @property
    def _fastest_choices(self) -> Choices:
        """A backend in C shares a table of B with the vector backends beside it, or else with the CPU model's."""
        if self.model:
            return self.model.choices[self.backend.name]
        models = {name: model_for(BACKENDS[name], self.options) for name in self.options.backends}
        others = [model.choices[name] for name, model in models.items() if model]
        others = others or [*(self.options.model.choices.values() if self.options.model else ())]
        own = self.backend.choices
        return replace(own, base_window=max((each.base_window for each in others), default=own.base_window))

    @property
    def names(self) -> Names:
        return Names(self.options.prefix, self.backend.name)

    @property
    def interface(self) -> Interface:
        curve = {"curve": self.unit.curve.name} if self.unit.curve else {}
        return Interface(self.names, {"field": field_name(self.unit.field.radix.prime)} | curve)

    @property
    def routines(self) -> list[Routine]:
        return reachable([export.routine for export in self.exports])

    @property
    def formulas(self) -> dict[str, Formula]:
        return formulas_of(self.exports)

    @property
    def table_symbols(self) -> list[str]:
        """Of the tables that its routines read."""
        return sorted({self.names.table(name) for routine in self.routines for name in routine.tables})

    @property
    def stack_reporters(self) -> set[Routine]:
        """The routines that a call on secrets can reach. In C, each must say how deep its own frame lies."""
        return set(reachable([export.routine for export in self.exports if export.reports_stack]))

    @property
    def column(self) -> Column:
        """What the runtime's table says of this backend."""
        kernels = {export.name: export for export in self.exports if not export.public}
        return Column(
            self.backend.name,
            self.backend.lanes,
            self.assembly.features() if self.assembly else [],
            self.unit.choices.method,
            most_alone(kernels, self.assembly),
            kernels,
            {name: self.names.export(export) for name, export in kernels.items()},
        )

    def stack(self, export: Export) -> int:
        """The most bytes that a call takes. For a backend in C that is an estimate, on which no wipe depends."""
        return self.assembly.entry_stack(export) if self.assembly else stack_in_c(export.routine)


def model_for(backend: Backend, options: Options) -> Model | None:
    """A backend in C has none."""
    return (options.model or shipped_model(backend.default_cpu)) if backend.default_cpu else None


def build_unit(backend: Backend, choices: Choices, subject: Scheme | int) -> Unit:
    """For a scheme, or for the field of a prime alone."""
    prime, scheme = (subject, None) if isinstance(subject, int) else (subject.group.curve.prime, subject)
    if prime == RADIX_PRIME:
        radix = Radix(prime, choices.radix)
        multiplier = backend.multiplier(
            radix, choices.fold_by_multiply, fold_halves=choices.fold_halves, karatsuba=choices.karatsuba
        )
        chosen = Field(multiplier, {})
    else:
        chosen = choose_field(prime, backend.multiplier, choices.fold_by_multiply)
        if scheme and backend.multiplier.instructions * chosen.radix.count**2 > LONG_PRODUCT:
            choices = choices.for_long_products(backend.registers)
    if scheme and scheme.group.quartic:  # its formulas are no sums of products of their inputs
        choices = replace(choices, share_products=False)
    return Unit(backend, choices, chosen.with_constants(scheme.group.curve.constants if scheme else {}), scheme)
