"""A seeded sample of mutants. `make test-mutants` draws thousands."""

import random
import re
from functools import cache

import pytest

from ..harness.targets import IS_X86_64
from .mutants import NOP, Patch, edit_routine
from .mutation import REJECTED, draw, mutator_of
from .reference import DIFFERS, SAME

pytestmark = pytest.mark.skipif(not IS_X86_64, reason="accepted mutants are run")


@pytest.fixture(scope="module")
def mutators(tmp_path_factory):
    return cache(lambda part: mutator_of(part, tmp_path_factory.mktemp(part)))


@pytest.mark.parametrize(("part", "count"), [("avx2", 12), ("ifma", 8), ("portable64", 10), ("tables", 7)])
def test_no_mutant_that_changes_a_result_is_accepted(mutators, part, count):
    drawn = [draw(mutators(part), part, "sample", number) for number in range(count)]
    assert [each for each in drawn if each[-1] == DIFFERS] == []
    assert sum(outcome == REJECTED for *_, outcome in drawn) > count / 2


def test_every_routine_in_c_has_a_mutant(mutators):
    mutator = mutators("portable64")
    for source in map(mutator.source_of, mutator.routines):
        assert edit_routine(source, random.Random(0))[0] != source


def test_assembly_is_rejected_for_its_edit_alone_and_running_tells_the_difference(mutators):
    mutator, routine = mutators("avx2"), "edlanes_avx2_mul"
    instructions = (mutator.code.instructions.get(at) for at in mutator.routines[routine])
    product = next(each for each in instructions if each and each.mnemonic == "vpmuludq")
    old = mutator.code.binary.text[product.offset : product.end]
    harmful = Patch(product.offset, NOP * len(old), "", deletes=True)
    assert mutator.try_patch(routine, harmful) == REJECTED
    assert mutator.run(routine, harmful) != SAME
    assert mutator.try_patch(routine, Patch(product.offset, old, "")) == SAME


def test_c_is_rejected_for_its_edit_alone_and_running_tells_the_difference(mutators):
    mutator, routine = mutators("portable64"), "edlanes_portable64_add"
    old = mutator.source_of(routine)
    harmful = re.sub(r"(load\(a\)) \+ (load\(b\))", r"\1 ^ \2", old, count=1)
    assert mutator.try_text(routine, harmful) == REJECTED
    assert mutator.reference.with_routine(harmful) != SAME
    assert mutator.try_text(routine, re.sub(r"(load\(a\)) \+ (load\(b\))", r"\2 + \1", old, count=1)) == SAME
