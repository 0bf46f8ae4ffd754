"""The IR's intervals, the scheduler, and the check on the allocator."""

from dataclasses import replace

import pytest

from edlanes.gen.algorithms.curve import points
from edlanes.gen.assembly.emitter import ConstantPool
from edlanes.gen.cpus.catalog import shipped_model
from edlanes.gen.errors import BoundError, GeneratorError
from edlanes.gen.ir.block import Block
from edlanes.gen.ir.memory import Ref, Vector
from edlanes.gen.lowering import field
from edlanes.gen.machine.allocate import allocate
from edlanes.gen.machine.predict import predict
from edlanes.gen.machine.schedule import schedule
from edlanes.gen.machine.verify import verify_allocation
from edlanes.gen.x86.selection import select

from .units import unit_of


def place(offset):
    return Ref("p", offset, Vector(1))


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: x + x,
        lambda x: x << 1,
        lambda x: x - 1,
        lambda x: (x >> 31).mul32(3),
        lambda x: x.block.value(0).mad52(x >> 11, x >> 12, upper=False),
    ],
)
def test_what_might_wrap_or_be_truncated_is_refused(operation):
    with pytest.raises(BoundError):
        operation(Block().load(place(0), 2**63))


def test_equal_operations_are_shared_and_dead_ones_dropped():
    block = Block()
    x = block.load(place(0), 255)
    assert (x >> 4) is (x >> 4)
    block.store(place(8), x.low_bits(8) + (x >> 8))
    assert [value.op for value in block.finish()] == ["load", "store"]


def selected(name, definition):
    unit = unit_of(name)
    (block,) = unit.routine(definition).body
    vectors = unit.backend.vectors
    return vectors, select(block.code, vectors, ConstantPool(vectors), shipped_model("zen4").cores[vectors.bits]).code


def test_scheduling_keeps_the_meaning_and_saves_predicted_cycles():
    vectors, code = selected("ifma", points.double)
    core, cycles = shipped_model("zen4").cores[vectors.bits], []
    for lookahead in (0, 200):
        placed = allocate(schedule(code, core, lookahead, 14), vectors, in_place=False)
        verify_allocation(code, placed, in_place=False)
        cycles.append(predict(placed, core))
    assert cycles[1] < cycles[0]


def test_the_check_notices_any_missing_instruction():
    vectors, code = selected("avx2", field.sqr)
    placed = allocate(code, vectors, in_place=True)
    verify_allocation(code, placed, in_place=True)
    for index in range(len(placed)):
        with pytest.raises(GeneratorError):
            verify_allocation(code, placed[:index] + placed[index + 1 :], in_place=True)


def test_the_check_notices_an_input_overwritten_in_place():
    vectors, code = selected("avx2", field.sqr)
    with pytest.raises(GeneratorError, match="wrong value"):
        verify_allocation(code, allocate(code, vectors, in_place=False), in_place=True)


@pytest.mark.parametrize("registers", [5, 8])
def test_allocation_works_with_few_registers(registers):
    vectors, code = selected("ifma", points.double)
    placed = allocate(code, replace(vectors, registers=registers), in_place=False)
    verify_allocation(code, placed, in_place=False)
    assert max(each.result or 0 for each in placed) == registers - 1
