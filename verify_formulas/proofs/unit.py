"""One assembled file, with the claims about it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..errors import ProofError
from ..formulas.shipped import Formula
from ..machine.architecture import Convention
from ..machine.runs import Code
from .blocks import Findings, check_footprint, prove_claim
from .claims import Bounds, Layout, Span
from .effects import Effect


@dataclass(frozen=True)
class Setup:
    """What the proofs take from outside the file."""

    layout: Layout
    bounds: Mapping[str, Bounds]  # of the public types: "element" and "loose"
    formulas: Mapping[str, Formula]
    tables: Mapping[str, bytes]  # by their symbols
    point_tables: Mapping[str, str]  # the symbols of those that hold points, each with its name without the prefix
    convention: Convention


class Unit:
    """A file's code and the manifest's claims about it. Each run is lifted once, and each block is proved once."""

    def __init__(self, code: Code, spans: Sequence[Span], routines: Mapping[str, int], setup: Setup) -> None:
        self.code, self.spans, self.setup = code, spans, setup
        self.routines = sorted((start, name) for name, start in routines.items())
        self.blocks = {span.start: span for span in spans if span.straight}
        self.sequences: dict[int, list[Span]] = defaultdict(list)
        for span in spans:
            if not span.straight:
                self.sequences[span.start].append(span)
        self._stops = sorted({len(code.binary.text), *code.binary.labels.values()})
        self._effects: dict[int, Effect] = {}
        self._proofs: dict[Span, list[Findings] | ProofError] = {}

    def routine_at(self, offset: int) -> str:
        index = bisect_right(self.routines, offset, key=lambda pair: pair[0])
        return self.routines[index - 1][1] if index else "the start of the code"

    def effect(self, start: int) -> Effect:
        """The effect of the claimed block that starts here, or else of the run up to the next label."""
        if start not in self._effects:
            if not 0 <= start < self._stops[-1]:
                raise ProofError("control leaves the code")
            end = self.blocks[start].end if start in self.blocks else self._stops[bisect_right(self._stops, start)]
            self._effects[start] = Effect(self.code.lift(start, end), self.setup.convention)
        return self._effects[start]

    def prove(self, span: Span) -> list[Findings]:
        """Proves a straight block's claims, once."""
        if span not in self._proofs:
            try:
                run = self.effect(span.start).run
                if self.blocks[span.start] is not span or span.start >= span.end:
                    raise ProofError("it has no code of its own")
                check_footprint(run, span)
                setup = self.setup
                self._proofs[span] = [
                    prove_claim(run.state, each, setup.layout, setup.formulas) for each in span.claims
                ]
            except ProofError as error:
                self._proofs[span] = error
        if isinstance(proof := self._proofs[span], ProofError):
            raise proof
        return proof
