"""The search for schedules, and how they are stored. Nothing here asserts a speed."""

import random
from dataclasses import replace

import iced_x86
import pytest

from edlanes.gen.cpus.catalog import default_choices, shipped_model
from edlanes.gen.cpus.read import read_model
from edlanes.gen.cpus.write import model_text
from edlanes.gen.descriptions.backends import BACKENDS
from edlanes.gen.descriptions.models import Schedule
from edlanes.gen.errors import GeneratorError
from edlanes.gen.machine.instructions import Memory
from edlanes.gen.machine.stored import Numbering, pack, restore, unpack
from edlanes.gen.pipeline.options import Options
from edlanes.gen.pipeline.passes import build_target
from edlanes.gen.timing.native import workshop
from edlanes.gen.tune.blocks import BlockSearch, UntimedSearch
from edlanes.gen.tune.engine import Engine
from edlanes.gen.tune.subject import POOL_DISTANCE, Subject
from edlanes.gen.x86.isa import ENCODINGS

from .support import needs_avx2

ZEN3 = shipped_model("zen3")
REGISTERS = {number: name for name, number in vars(iced_x86.Register).items() if isinstance(number, int)}
MNEMONICS = {number: name.lower() for name, number in vars(iced_x86.Mnemonic).items() if isinstance(number, int)}


def assembly_of(backend="avx2", groups=("field",), model=None):
    return build_target(backend, Options(backends=(backend,), groups=groups, model=model)).assembly


def block_of(assembly, name):
    ((routine, block),) = ((r, b) for r, blocks in assembly.blocks.items() if r.name == name for b in blocks.values())
    return Numbering(block.selected, assembly.vectors, in_place=routine.in_place), block


@pytest.fixture(scope="module")
def engine():
    with workshop() as shop:
        return Engine(shop)


@pytest.fixture(scope="module", params=["avx2", "ifma"])
def search(request, engine):
    """Between them, these have every kind of operand."""
    assembly = assembly_of(request.param, ("hash", "verify-half"), None if request.param == "ifma" else bare())
    return BlockSearch(engine, assembly, request.param)


def bare(**schedules):
    return replace(ZEN3, schedules=schedules)


@needs_avx2
def test_the_searchs_machine_code_decodes_to_its_instructions(engine, search):
    spellings = ENCODINGS[search.assembly.vectors.encoding].spellings
    for part in search.parts.values():
        subject, code = Subject(search.numbering(part)), part.visit.block.code
        for each, found in zip(code, iced_x86.Decoder(64, engine.machine_code(subject, code)), strict=True):
            name = "vpbroadcastq" if each.memory and each.memory.broadcast else each.opcode.name
            assert MNEMONICS[found.mnemonic] == spellings.get(name, name)
            operands = [each.result, *each.sources[each.opcode.tied :]] * (3 if name == "zero" else 1)
            kinds = [at for at in range(found.op_count) if found.op_kind(at) == iced_x86.OpKind.REGISTER]
            numbers = [int(REGISTERS[found.op_register(at)][3:]) for at in kinds]
            assert numbers == [operand for operand in operands if isinstance(operand, int)]
            assert each.immediate is None or each.immediate == found.immediate8
            for place in (operand for operand in (*operands, each.memory) if isinstance(operand, Memory)):
                assert found.memory_displacement == place.offset + POOL_DISTANCE * (place.base == "pool")
                assert iced_x86.RegisterExt.number(found.memory_base) == subject.bases[place.base]
                assert found.is_broadcast == (place.broadcast and name != "vpbroadcastq")


@needs_avx2
def test_whatever_the_search_changes_the_block_stays_the_same(engine, search):
    """At this heat every change is kept."""
    for part in search.parts.values():
        numbering = search.numbering(part)
        subject = Subject(numbering)
        best = subject.candidate(part.visit.block.code)
        engine.anneal(subject, search.assembly.core, best, 600, 1000, 1)
        steps = numbering.steps(engine.allocate(subject, best))
        assert steps != numbering.steps(part.visit.block.code)
        assert numbering.steps(restore(numbering, Schedule("", pack(steps)))) == steps


@needs_avx2
def test_annealing_lowers_the_estimate_and_can_be_repeated(engine):
    numbering, block = block_of(assembly_of(model=bare()), "mul")
    subject, core = Subject(numbering), ZEN3.cores[256]
    estimates = [engine.anneal(subject, core, subject.candidate(block.code), n, 0.02, 1) for n in (0, 3000, 3000)]
    assert estimates[0] > estimates[1] == estimates[2]


@needs_avx2
def test_what_a_search_finds_is_generated_from_the_models_file(engine):
    search = BlockSearch(engine, assembly_of(model=bare()), "avx2")
    schedules = {each.digest: each.schedule for each in search.run(search.parts, 0.5)}
    again = assembly_of(model=read_model(model_text(bare(**schedules)), "mine.toml", default_choices))
    (old, found), (new, restored) = (block_of(each, "mul") for each in (search.assembly, again))
    assert restored.searched
    assert new.steps(restored.code) == old.steps(found.code)


@needs_avx2
def test_a_search_for_an_absent_cpu_keeps_nothing_that_is_predicted_to_be_worse(engine):
    search = UntimedSearch(engine, assembly_of("ifma", model=replace(shipped_model("zen5"), schedules={})), "ifma")
    before = {digest: search.cost(part.visit.block.code) for digest, part in search.parts.items()}
    findings = list(search.run(search.parts, 0.5))
    assert [each.digest for each in findings] == list(before)
    for each in findings:
        cost = search.cost(restore(search.numbering(search.parts[each.digest]), each.schedule))
        assert each.speed_up == before[each.digest] / cost >= 1


def test_a_schedule_fits_whatever_else_is_generated_and_no_other_code():
    digests = [block_of(assembly_of(groups=groups), "mul")[0].digest() for groups in (("field",), ("hash", "field"))]
    assert digests[0] == digests[1] in ZEN3.schedules
    for change in ({"fold_halves": False}, {"karatsuba": False}, {"lookahead": 0}):
        model = replace(ZEN3, choices={"avx2": replace(ZEN3.choices["avx2"], **change)})
        assert not block_of(assembly_of(model=model), "mul")[1].searched


def test_a_model_gets_the_schedules_of_the_one_that_it_follows():
    zen2 = shipped_model("zen2")
    for guide in ("", "zen3"):
        choices = replace(default_choices(BACKENDS["avx2"]), order_as=guide)
        assert block_of(assembly_of(model=replace(zen2, choices={"avx2": choices})), "mul")[1].searched == bool(guide)


def test_any_changed_number_of_a_schedule_is_refused():
    numbering, block = block_of(assembly_of(model=bare()), "mul")
    steps, source = numbering.steps(block.code), random.Random(1)
    assert unpack(pack(steps)) == steps
    for _ in range(150):
        at, name = source.randrange(len(steps)), source.choice(steps[0]._fields)
        step = steps[at]._replace(**{name: getattr(steps[at], name) + source.choice((-2, 1, 16, 300))})
        with pytest.raises(GeneratorError, match="is damaged"):
            restore(numbering, Schedule("avx2 mul", pack([*steps[:at], step, *steps[at + 1 :]])))
    for data in (b"", b"junk", pack(steps)[:-9]):
        with pytest.raises(GeneratorError, match="for avx2 mul, is damaged"):
            restore(numbering, Schedule("avx2 mul", data))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("version = 2", "schedules.version is 2, and this release reads version 1"),
        ("blocks = {}", "schedules.version is missing"),
        ('version = 1\nblocks.ab = { block = "mul", steps = ["!"] }', "ab.steps is .*; give the lines of Base64"),
        ('version = 1\nblocks.ab = { block = "mul", steps = [1] }', "ab.steps is .*; give the lines of Base64"),
    ],
)
def test_a_malformed_table_of_schedules_is_named(table, message):
    with pytest.raises(GeneratorError, match=message):
        read_model(f"{model_text(bare())}\n[schedules]\n{table}\n", "mine.toml", default_choices)


def test_the_comment_on_a_regrouped_addition_names_its_own_terms():
    _, block = block_of(assembly_of(), "mul")
    names, regrouped = {}, 0
    for each in block.code:
        if each.remark:
            regrouped += 1
            assert all(names[source] in each.remark for source in each.sources)
        value = each.moved or each.origin.result or each.origin.sources[0]
        names[each.memory if each.result is None else each.result] = (
            each.remark.split(" =")[0].split(" +=")[0] or value.name
        )
    assert regrouped
