"""The register allocator stands twice: in machine/allocate.py, and in tune/native/allocate.c for the search's speed."""

from dataclasses import replace

import pytest

from edlanes.gen.machine.allocate import allocate
from edlanes.gen.machine.schedule import schedule
from edlanes.gen.machine.stored import Numbering
from edlanes.gen.machine.verify import verify_allocation
from edlanes.gen.pipeline.options import Options
from edlanes.gen.pipeline.passes import build_target
from edlanes.gen.timing.native import workshop
from edlanes.gen.tune.engine import Engine
from edlanes.gen.tune.subject import Subject

from .retarget.support import needs_avx2

FEW_REGISTERS, LOOKAHEAD = 8, 64


@pytest.fixture(scope="module")
def engine():
    with workshop() as shop:
        return Engine(shop)


def origins(placed):
    return [each.origin for each in placed if each.origin]


@needs_avx2
@pytest.mark.parametrize("backend", ["avx2", "ifma"])
def test_both_allocators_keep_the_order_and_add_about_as_many_instructions(engine, backend):
    """Not exactly as many: only the one in C knows which later uses can read a value from memory."""
    assembly = build_target(backend, Options(backends=(backend,), groups=("field",))).assembly
    blocks = [(routine, block) for routine, own in assembly.blocks.items() for block in own.values()]
    assert {"mul", "sqr", "to_bytes"} <= {routine.name for routine, _ in blocks}
    for vectors in (assembly.vectors, replace(assembly.vectors, registers=FEW_REGISTERS)):
        for routine, block in blocks:
            ordered = schedule(block.selected, assembly.core, LOOKAHEAD, vectors.registers)
            in_python = allocate(ordered, vectors, in_place=routine.in_place)
            subject = Subject(Numbering(block.selected, vectors, in_place=routine.in_place))
            in_c = engine.allocate(subject, subject.candidate(in_python))

            verify_allocation(block.selected, in_c, in_place=routine.in_place)
            assert origins(in_c) == origins(in_python)
            assert len(in_c) == pytest.approx(len(in_python), rel=0.02), routine.name
