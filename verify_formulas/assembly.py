"""The audit of one assembly file."""

import re
from bisect import bisect_right
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from . import secrecy
from .backends import ASSEMBLED
from .dispatch import allowed_features
from .errors import ProofError, require
from .formulas.shipped import Formula
from .headers.described import is_internal
from .kernels import KernelAudit
from .machine.architecture import Architecture, Convention
from .machine.architectures import ARCHITECTURES
from .machine.assemble import assemble_unlinked, assemblers
from .machine.instructions import Instruction, VectorRegister
from .machine.linkage import check_linkage
from .machine.objects import TEXT, Object, link
from .machine.runs import Code
from .manifest import Manifest
from .proofs.conformance import OperationWalker
from .proofs.contracts import Contract, Walker
from .proofs.listing import Listing
from .proofs.operations import OperationWalk
from .proofs.walk import Walk
from .provenance import program_version
from .report import Report, Share
from .secrecy.flow import Flow
from .texts.assembly import check_assembly
from .texts.headers import read_headers


class Source(NamedTuple):
    path: Path
    backend: str
    object_format: str
    assembler: str = ""  # or else the first that is installed

    @property
    def architecture(self) -> Architecture:
        return ARCHITECTURES[ASSEMBLED[self.backend].architecture]


class AssemblyAudit(KernelAudit):
    def __init__(
        self,
        manifest: Manifest,
        source: Source,
        binary: Object,
        formulas: Mapping[str, Formula],
        tables: Mapping[str, bytes],
    ) -> None:
        self.machine, self.architecture = ASSEMBLED[source.backend], source.architecture
        self.convention = self.convention_for(source)
        super().__init__(manifest, source.backend, self.lifted(binary, source.backend), formulas, tables)

    def convention_for(self, source: Source) -> Convention:
        return self.architecture.platforms[source.object_format].convention

    def lifted(self, binary: Object, backend: str) -> Code:
        return Code(binary, ASSEMBLED[backend].lanes)

    @cached_property
    def features(self) -> set[str]:
        return allowed_features(read_headers(self.manifest.folder, self.manifest.prefix), self.backend)

    def _fault(self, instruction: Instruction) -> str | None:
        name, machine = instruction.mnemonic, self.machine
        if not (instruction.transfer or name in self.architecture.modelled or name in self.architecture.padding):
            return str(self.unit.code.unmodelled(instruction))
        if extra := instruction.features - self.features:
            return f"{name} needs {min(extra)}, which dispatch does not ask for"
        if instruction.evex and not machine.evex:
            return f"{name} has the EVEX encoding, which {self.backend} may not use"
        for each in instruction.operands:
            if isinstance(each, VectorRegister) and (
                each.size > machine.vector_bytes or each.number >= machine.registers
            ):
                return f"{name} names a register that {self.backend} does not have"
        return None

    def check_instructions(self) -> str:
        instructions = self.unit.code.instructions
        for at, each in instructions.items():
            if fault := self._fault(each):
                raise ProofError(f"{self.unit.routine_at(at)}: {fault}")
        for at, (target, _) in self.binary.relocations.items():
            if target != TEXT and target not in self.binary.constants and target not in self.unit.setup.tables:
                raise ProofError(f"{self.unit.routine_at(at)}: {target} is no constant of this file and no table")
        return f"{len(instructions)} instructions"

    def check_secrecy(self, record: secrecy.Check) -> None:
        secrecy.check(self.subjects(), self.machine.registers, Flow(self.unit), record)

    def walker(self, contract: Contract) -> Walker:
        return Walk

    def operation_walker(self) -> OperationWalker:
        return lambda unit, context: OperationWalk(unit, {}, context)

    def check_stack(self, name: str, walk: Walk) -> None:
        stack = walk.stack_use()
        require(stack <= self.stacks[name], f"it takes {stack} bytes of stack, more than the manifest states")

    def shares(self, file: str) -> Iterator[Share]:
        """Classes every byte: proved, padding after a routine's last instruction, or else only tested."""
        proved = bytearray(len(self.binary.text))
        for start, end in self.proved:
            proved[start:end] = b"\1" * (end - start)
        padding = self.architecture.padding
        ends = [each.end for each in self.unit.code.instructions.values() if each.mnemonic not in padding]
        routines = self.unit.routines
        edges = [*([] if routines and not routines[0][0] else [(0, "no routine")]), *routines, (len(proved), "")]
        for (start, name), (following, _) in pairwise(edges):
            limit = max(start, min(following, self.binary.section_at(following - 1).stop))
            count = bisect_right(ends, limit)
            end = max(start, ends[count - 1] if count else 0)
            ranges = [(start + each.start(), start + each.end()) for each in re.finditer(b"\1+", proved[start:end])]
            yield Share(file, name, end - start, sum(proved[start:end]), limit - end, ranges)

    def run(self, file: str) -> Report:
        report, claim = Report(), "each has a model, and dispatch asks for its features"
        report.check(file, "instructions", claim, "inspection", self.check_instructions)
        report.extend(super().run(file))
        return report


def checked_object(manifest: Manifest, source: Source, tables: Collection[str]) -> Object:
    """Assembles a file, whose symbols and notes must ask no more of a linker than its kernels need."""
    contents = assemble_unlinked(source.path, source.object_format, source.assembler, source.architecture)
    binary = link(contents)
    internal = [name for name in binary.exports if is_internal(manifest, source.backend, name)]
    check_linkage(contents, source.object_format, tables, internal)
    return binary


def audit_assembly(
    manifest: Manifest, sources: Sequence[Source], formulas: Mapping[str, Formula], tables: Mapping[str, bytes]
) -> Report:
    """Files that assemble to the same instructions and constants share one proof."""
    report = Report()
    proofs: dict[Hashable, tuple[Report, list[range]]] = {}

    def prove(source: Source) -> None:
        check_assembly(source.path, source.object_format, source.architecture)
        program = source.assembler or assemblers(source.path, source.object_format, source.architecture)[0]
        binary, file = checked_object(manifest, source._replace(assembler=program), tables), source.path.name
        report.tools[program] = program_version(program)
        audit = AssemblyAudit(manifest, source, binary, formulas, tables)
        listing = Listing(audit.unit)
        if earlier := proofs.get(essence := (source.backend, listing.essence())):
            found, proved = earlier
            audit.proved = set(map(listing.offsets, proved))
            report.claims += (replace(each, file=file) for each in found.claims)
            report.kernels += (each._replace(file=file) for each in found.kernels)
            report.routines += audit.shares(file)
        else:
            report.extend(found := audit.run(file))
            if not found.failures():
                proofs[essence] = found, [listing.numbers(*each) for each in audit.proved]

    for source in sources:
        claim = "every build reads it alike, it has no stray symbol or note, and the manifest fits it"
        report.check(source.path.name, "file", claim, "inspection", partial(prove, source))
    return report
