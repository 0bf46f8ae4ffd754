"""The models of AArch64's instructions against Unicorn, and the generator's own encodings against Capstone."""

import random
import struct

import pytest
from unicorn import UC_ARCH_ARM64, UC_MODE_ARM, Uc, arm64_const

from edlanes.gen.aarch64.isa import FORMS
from edlanes.verify_formulas.machine.aarch64.decoding import decode_word
from edlanes.verify_formulas.machine.aarch64.semantics import MODELS, execute
from edlanes.verify_formulas.machine.fields import BRANCH, PAGE_PAIR
from edlanes.verify_formulas.machine.instructions import UnmodelledError
from edlanes.verify_formulas.machine.state import State, words_of
from edlanes.verify_formulas.machine.terms import CONCRETE, ONES, Evaluator

CODE, DATA, DATA_BYTES = 0x10000, 0x100000, 0x20000
SCALARS = {f"x{n}": getattr(arm64_const, f"UC_ARM64_REG_X{n}") for n in range(31)} | {"sp": arm64_const.UC_ARM64_REG_SP}
VECTORS = [getattr(arm64_const, f"UC_ARM64_REG_Q{n}") for n in range(32)]
# One word of each form that the generator's table lacks. Random changes of these reach the others.
SEEDS = """f9400000 b9400000 fd400000 3dc00000 f9000000 fd000000 3d800000 f8400000 3cc00000 3c800000 a9400400 a9000400
    6d400400 6d000400 f9800002 aa0003e0 d2800000 8b000000 91000000 aa000000 b2400000 d1000000 92400000 f1000000 f100001f
    d503201f d503245f"""
BY_OTHER_TESTS = {"address x []", "paciasp", "autiasp"}  # those of linked files and of harmful edits
ZERO_FLAG = 1 << 30
FIELDS = [0x1F, 0x1F << 5, 0x1F << 10, 0x3F << 16]


def random_word(rng):
    word = rng.choice([*(int(each, 16) for each in SEEDS.split()), *(form.word for form in FORMS.values())])
    word -= (1 << 16) * rng.randrange(33) * (rng.random() < 0.3)
    for field in FIELDS:
        word ^= rng.getrandbits(32) & field * (rng.random() < 0.6) & rng.choice([ONES, 0x30C63])
    return word.to_bytes(4, "little")


def lifted(words):
    state = State(2, {})
    for word in words:
        execute(state, decode_word(word))
    return state


@pytest.fixture(scope="module")
def cpu():
    machine = Uc(UC_ARCH_ARM64, UC_MODE_ARM)
    machine.mem_map(CODE, 0x100000 - CODE)
    machine.mem_map(DATA, DATA_BYTES)
    machine.reg_write(arm64_const.UC_ARM64_REG_CPACR_EL1, 3 << 20)  # lets it use NEON
    return machine


def compare(cpu, words, place, rng):
    state, memory = lifted(words), rng.randbytes(DATA_BYTES)
    edges = [0, 1, ONES, 1 << 63, (1 << 32) - 1, 1 << 32]
    names = [*SCALARS, *(f"v{n}.{lane}" for n in range(32) for lane in (0, 1))]
    before = {name: rng.choice([rng.getrandbits(64), rng.getrandbits(64), rng.choice(edges)]) for name in names}
    before |= {access.address.base.name: DATA + 1024 for access in state.accesses} | {"flags": 1}
    cpu.mem_write(DATA, memory)
    cpu.mem_write(place, b"".join(words))
    cpu.reg_write(arm64_const.UC_ARM64_REG_NZCV, 0)
    for name, register in SCALARS.items():
        cpu.reg_write(register, before[name])
    for number, register in enumerate(VECTORS):
        cpu.reg_write(register, before[f"v{number}.0"] | (before[f"v{number}.1"] << 64))
    cpu.emu_start(place, place + 4 * len(words))

    def leaf(term):
        if term.operation == "load":
            return struct.unpack_from("<Q", memory, value(term.arguments[0]) + term.number - DATA)[0]
        return term.number if term.operation == "const" else before.get(term.name)

    value = Evaluator(leaf, lambda term, it: None if None in it else CONCRETE[term.operation](term.number, *it))
    pairs = [(state.scalar(name), cpu.reg_read(register)) for name, register in SCALARS.items()]
    for number, register in enumerate(VECTORS):
        pairs += zip(words_of(state.vector(number, 2), 2), divmod(cpu.reg_read(register), 1 << 64)[::-1], strict=True)
    after, expected = cpu.mem_read(DATA, DATA_BYTES), bytearray(memory)
    for address in state.memory:
        at = value(address.base) + address.offset - DATA
        pairs.append((state.word(address), struct.unpack_from("<Q", after, at)[0]))
        expected[at : at + 8] = after[at : at + 8]
    what = [decode_word(word) for word in words]
    assert all(value(term) in (None, found) for term, found in pairs), what
    assert after == expected, what
    assert (value(state.result) == 0) == bool(cpu.reg_read(arm64_const.UC_ARM64_REG_NZCV) & ZERO_FLAG), what


def test_models_agree_with_the_emulator(cpu):
    rng, words = random.Random(64), {}
    for word in (random_word(rng) for _ in range(20_000)):
        try:
            lifted([word])
        except UnmodelledError:
            continue
        if (name := decode_word(word).mnemonic) not in BY_OTHER_TESTS:
            words.setdefault(name, {})[word] = None
    assert words.keys() == MODELS.keys() - BY_OTHER_TESTS
    runs = [[word] for each in words.values() for word in list(each)[:25]]
    # Narrowed factors and rotations are recognised across instructions, so runs on few registers are needed too.
    close = [word for name, each in words.items() for word in each if "2" in name and not name.startswith("f")]
    close = [word for word in close if all(getattr(it, "number", 0) < 4 for it in decode_word(word).operands)]
    runs += [rng.choices(close, k=8) for _ in range(300)]
    for index, each in enumerate(runs):
        compare(cpu, each, CODE + 64 * index, rng)


@pytest.mark.parametrize("form", FORMS.values(), ids=lambda form: f"{form.mnemonic} {form.arrangements}")
def test_the_generators_encoding_is_that_of_its_form(form):
    instruction = decode_word((form.word + 5 * form.step + (1 << 16) * (form.mnemonic == "orr")).to_bytes(4, "little"))
    assert instruction.mnemonic.removesuffix(" #") == f"{form.mnemonic.replace('ins', 'mov')} {form.arrangements}"
    assert not form.step or instruction.operands[-1] == 5


@pytest.mark.parametrize(("kind", "code"), [(BRANCH, "00000094"), (PAGE_PAIR, "0300009063000091")])
@pytest.mark.parametrize("target", [0x1234, 0x7FFF_FFC, 0x4000_000])
def test_a_field_leads_where_it_was_filled_to_and_only_in_its_own_instructions(kind, code, target):
    original, address = bytes.fromhex(code), 0x4000_FFC
    filled = kind.filled(original, address, target)
    assert kind.target(original, filled, address) == target
    assert kind.target(original, filled[:-1] + bytes([filled[-1] ^ 0x80]), address) is None
