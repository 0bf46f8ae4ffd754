"""Gives the audit mutants of generated/, drawn evenly over every routine and table, proved or not.

A mutant meets the proof of its own block first, and then that of the cheapest kernel or primitive that calls it.
If both pass it is run, on this CPU or the emulator. If its results differ, another proof must reject it.
"""

import copy
import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property

from edlanes.verify_formulas.assembly import AssemblyAudit, Source
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.formulas.tables import check_table
from edlanes.verify_formulas.machine.assemble import assemble
from edlanes.verify_formulas.machine.instructions import Target, Transfer
from edlanes.verify_formulas.machine.runs import decode
from edlanes.verify_formulas.machine.terms import symbol
from edlanes.verify_formulas.printed.audit import PrintedAudit
from edlanes.verify_formulas.printed.code import PrintedCode
from edlanes.verify_formulas.printed.routines import Program
from edlanes.verify_formulas.printed.steps import PrintedStep
from edlanes.verify_formulas.printed.tokens import Tokens

from ..harness.paths import GENERATED
from .exports import MANIFEST, inputs, subjects
from .mutants import edit_routine, is_editable, patch_routine
from .reference import DIFFERS, ERROR, SAME, Reference

REJECTED = "rejected"


def _patched(data, at, new):
    return data[:at] + new + data[at + len(new) :]


def _field(data, at):
    return int.from_bytes(data[at : at + 4], "little", signed=True)


class Mutator:
    """One backend's audit. What it has proved of unchanged code serves every mutant."""

    def __init__(self, audit, calls, folder):
        self.audit, self.folder, self.contracts = audit, folder, subjects(audit)
        starts = sorted({start for start, _ in audit.unit.routines})
        ends = [*starts[1:], len(audit.binary.text)]
        self.routines = {audit.unit.routine_at(at): range(at, end) for at, end in zip(starts, ends, strict=True)}
        self.callees = defaultdict(list)
        for pair in calls:
            caller, callee = map(audit.unit.routine_at, pair)
            self.callees[caller] += [callee] * (caller != callee)
        self.reach = cache(lambda name: {name}.union(*map(self.reach, self.callees[name])))
        self.cost = cache(lambda name: 1 + sum(map(self.cost, self.callees[name])))

    @cached_property
    def reference(self):
        return Reference(self.audit.backend, self.folder)

    def kernels_over(self, routine):
        """With the primitives. The cheapest first, and those that prove a whole result before those that do not."""
        starts = self.audit.binary.labels | self.audit.binary.exports
        roots = {name: self.audit.unit.routine_at(starts[name]) for name in self.contracts}
        names = [name for name, root in roots.items() if routine in self.reach(root)]
        return sorted(names, key=lambda name: (not self.contracts[name].complete, self.cost(roots[name])))

    def with_code(self, code, is_stale, kernels):
        """`kernels` are those whose proofs the change may affect."""
        audit, unit = copy.copy(self.audit), copy.copy(self.audit.unit)
        unit.code, audit.unit, audit.code, audit.proved, audit.closed = code, unit, code, set(), set()
        audit._primitives = {label: each for label, each in audit._primitives.items() if label not in kernels}
        audit._operations = {}
        unit._effects = {at: each for at, each in unit._effects.items() if not is_stale(each.run)}
        unit._proofs = {span: proof for span, proof in unit._proofs.items() if span.start in unit._effects}
        return audit

    def _keep(self, audit, is_stale, kernels):
        unit = audit.unit
        self.audit._primitives |= {label: each for label, each in audit._primitives.items() if label not in kernels}
        fresh = {at: each for at, each in unit._effects.items() if not is_stale(each.run)}
        self.audit.unit._effects |= fresh
        self.audit.unit._proofs |= {span: proof for span, proof in unit._proofs.items() if span.start in fresh}

    def judge(self, audit, is_stale, part, kernels, run):
        """`part` is the code that has changed, and `run` compares the mutant's results with the reference."""
        try:
            for span in audit.unit.blocks.values():
                if span.start < part.stop and part.start < span.end:
                    audit.prove_block(span)
            for name in kernels[:1]:
                audit.prove(name, self.contracts[name])
            if (outcome := run()) != SAME:
                for name in kernels[1:]:
                    audit.prove(name, self.contracts[name])
                audit.check_secrecy(lambda name, _claim, _method, prove: name in kernels and prove())
        except ProofError:
            return REJECTED
        finally:
            self._keep(audit, is_stale, kernels)
        return outcome


class AssemblyMutator(Mutator):
    def __init__(self, backend, folder):
        source = Source(GENERATED / f"edlanes_{backend}.S", backend, "elf")
        audit = AssemblyAudit(MANIFEST, source, assemble(source.path, architecture=source.architecture), *inputs())
        self.code = audit.unit.code
        jumps = ((at, each.operands[0]) for at, each in self.code.instructions.items() if each.operands)
        super().__init__(audit, [(at, to.offset) for at, to in jumps if isinstance(to, Target)], folder)

    def mutate(self, routine, rng):
        instructions = (self.code.instructions.get(at) for at in self.routines[routine])
        patch = patch_routine(self.code, [it for it in instructions if it and it.mnemonic not in ("nop", "int3")], rng)
        return patch.description, self.try_patch(routine, patch)

    def try_patch(self, routine, patch):
        code, binary, part = copy.copy(self.code), self.code.binary, range(patch.offset, patch.offset + len(patch.data))
        kernels = self.kernels_over(routine)

        def is_stale(run):
            if patch.section:
                accesses = (each for each in run.state.accesses if each[0].base is symbol(patch.section))
                return any(0 <= patch.offset - address.offset < size for address, size, *_ in accesses)
            return run.start < part.stop and part.start < run.end

        if patch.section:
            kernels += [name for name in self.contracts if name not in kernels]  # others may share the constant
        audit = self.with_code(code, is_stale, kernels)
        if patch.section:
            data = _patched(binary.constants[patch.section], patch.offset, patch.data)
            code.constants = code.constants | {symbol(patch.section): data}
            code.binary = replace(binary, constants=binary.constants | {patch.section: data})
            return self.judge(audit, is_stale, range(0), kernels, lambda: self.run(routine, patch))
        links = {at: to for at, to in binary.relocations.items() if not patch.deletes or at not in part}
        for at in links.keys() & part:  # the linker writes this field, so the change goes to what it refers to
            moved = _field(patch.data, at - patch.offset) - _field(binary.text, at)
            links[at] = links[at][0], links[at][1] + moved
        code.binary = replace(
            binary,
            text=_patched(binary.text, patch.offset, patch.data),
            relocations=links,
            fields={at: binary.fields[at] for at in links},
        )
        code.instructions = code.instructions | (changed := decode(code.binary, part))
        if any(map(audit._fault, changed.values())):
            return REJECTED
        return self.judge(audit, is_stale, part, kernels, lambda: self.run(routine, patch))

    def run(self, routine, patch):
        reference, binary = self.reference, self.code.binary
        if patch.section:
            start = reference.image.index(binary.constants[patch.section])
            return reference.with_bytes(start + patch.offset, patch.data)
        at = reference.position(routine) - self.routines[routine].start + patch.offset
        data = patch.data
        for field in () if patch.deletes else binary.relocations.keys() & range(patch.offset, patch.offset + len(data)):
            place = field - patch.offset
            linked = _field(reference.image, at + place) + _field(data, place) - _field(binary.text, field)
            data = _patched(data, place, linked.to_bytes(4, "little", signed=True))
        return reference.with_bytes(at, data)


class PrintedMutator(Mutator):
    def __init__(self, backend, folder):
        audit = PrintedAudit(MANIFEST, backend, GENERATED / f"edlanes_{backend}.c", *inputs())
        self.text = audit.path.read_text()
        self.program = Program(self.text, "edlanes", backend, inputs()[1])
        calls = [(at, step.target) for at, step in enumerate(audit.code.steps) if step.transfer is Transfer.CALL]
        super().__init__(audit, calls, folder)
        self.routines = {name: it for name, it in self.routines.items() if is_editable(self.source_of(name))}

    def mutate(self, routine, rng):
        text, description = edit_routine(self.source_of(routine), rng)
        return description, self.try_text(routine, text)

    def source_of(self, routine):
        return re.search(rf"(?ms)^(static )?\w+ {routine}\(.*?^\}}$", self.text)[0]

    def _spliced(self, old, text):
        """The parsed file with one routine read anew, or None if its steps no longer fall in the same places."""
        program, steps = copy.copy(self.program), self.program.steps
        program._reader = reader = copy.copy(program._reader)
        program._tokens = reader.tokens = Tokens(text)
        program.steps, program._breaks = steps[: old.start], []
        reader.step, reader.scope = PrintedStep(), reader.scope.copy()
        program.routines = {name: each for name, each in program.routines.items() if each.start < old.start}
        program._definition()
        new = program.routines[old.name]
        program.steps, program.routines = program.steps + steps[old.end :], self.program.routines | {old.name: new}
        return PrintedCode(program) if (new.labels, new.end) == (old.labels, old.end) else None

    def try_text(self, routine, text):
        part, kernels = self.routines[routine], self.kernels_over(routine)
        try:
            if code := self._spliced(self.program.routines[routine], text):
                audit = self.with_code(code, is_stale := lambda run: run.start in part, kernels)
            else:
                path = self.folder / self.audit.path.name
                path.write_text(self.text.replace(self.source_of(routine), text))
                audit, is_stale = PrintedAudit(MANIFEST, self.audit.backend, path, *inputs()), lambda _: True
        except ProofError:
            return REJECTED
        return self.judge(audit, is_stale, range(0), kernels, lambda: self.reference.with_routine(text))


class TableMutator:
    def __init__(self):
        self.routines = inputs()[1]

    def mutate(self, name, rng):
        data = self.routines[name]
        at, bit = rng.randrange(len(data)), rng.randrange(8)
        try:
            check_table(name.removeprefix("edlanes_"), _patched(data, at, bytes([data[at] ^ (1 << bit)])))
        except ProofError:
            return f"bit {bit} of byte {at}", REJECTED
        return f"bit {bit} of byte {at}", DIFFERS


def mutator_of(part, folder):
    """`part` is a backend, or "tables"."""
    kind = PrintedMutator if part.startswith("portable") else AssemblyMutator
    return TableMutator() if part == "tables" else kind(part, folder)


def draw(mutator, part, seed, number):
    """The mutant of that number: its routine, what was changed, and the outcome. Each routine has its turn."""
    names = random.Random(f"{part} {seed}").sample(sorted(mutator.routines), len(mutator.routines))
    routine = names[number % len(names)]
    change, outcome = mutator.mutate(routine, random.Random(f"{part} {seed} {number}"))
    is_checked = routine.endswith("propose_inverse")  # the library answers a wrong proposal with an error
    return routine, change, DIFFERS if outcome == ERROR and not is_checked else outcome
