"""The instruction models against a CPU: every encoding of every modelled mnemonic, on random operands and inputs."""

import random
import re
import struct
import subprocess
import sys

import iced_x86 as iced
import pytest

from edlanes.verify_formulas.machine.instructions import UnmodelledError
from edlanes.verify_formulas.machine.objects import Object
from edlanes.verify_formulas.machine.runs import decode
from edlanes.verify_formulas.machine.state import State, words_of
from edlanes.verify_formulas.machine.terms import CONCRETE, ONES, Address, Evaluator, constant, entry
from edlanes.verify_formulas.machine.x86.semantics import MODELS, execute

from ..harness.paths import ROOT, run
from ..harness.targets import IS_X86_64, NATIVE_BACKENDS

pytestmark = pytest.mark.skipif(not IS_X86_64, reason="needs a compiler for x86-64")

SCALARS = ["rax", "rcx", "rdx", "rsi", "rdi", "rbp", "rsp"]
LIFTED = [*SCALARS[:-1], "sp"]  # as the lifter calls them
VECTORS, MEMORY_WORDS, ROUNDS = 4, 32, 12
WORDS = 8 * VECTORS + MEMORY_WORDS + len(SCALARS) + 1  # the last is the zero flag
MEMORY, REGISTERS = 8 * VECTORS, 8 * VECTORS + MEMORY_WORDS
PLACE = 0x700000  # where the state is linked
AVX2 = {"INTEL8086", "INTEL186", "INTEL386", "X64", "SSE", "SSE2", "AVX", "AVX2", "FMA", "MULTIBYTENOP", "CET_IBT"}
AVX512 = AVX2 | {"AVX512F", "AVX512VL", "AVX512DQ", "AVX512BW", "AVX512_IFMA"}

DRIVER = """#include <stdio.h>
_Alignas(64) unsigned long state[%d] __attribute__((section(".state")));
extern void (*const cases[])(void);
int main(void) {
    for (int i = 0; fread(state, sizeof state, 1, stdin); i++) { cases[i](); fwrite(state, sizeof state, 1, stdout); }
}"""


def names(enumeration):
    return {value: name for name, value in vars(enumeration).items() if name.isupper()}


MNEMONICS, OPERANDS, FEATURES = names(iced.Mnemonic), names(iced.OpCodeOperandKind), names(iced.CpuidFeature)
IMMEDIATES = {"IMM8": "8", "IMM16": "16", "IMM32": "32", "IMM64": "64"}
IMMEDIATES |= {f"IMM{a}SEX{b}": f"{a}TO{b}" for a, b in ((8, 16), (8, 32), (8, 64), (32, 64))}


def set_operand(instruction, index, kind, rng):
    """Raises KeyError for the operands that no model takes, such as segment registers."""
    if kind in IMMEDIATES:
        instruction.set_op_kind(index, getattr(iced.OpKind, "IMMEDIATE" + IMMEDIATES[kind]))
        bits = int(re.search(r"\d+", kind)[0])
        value = rng.choice([rng.getrandbits(bits), rng.randrange(66)])
        instruction.set_immediate_i64(index, value - ((value >> (bits - 1)) << bits))
    elif kind.endswith("MEM") and (kind == "MEM" or rng.random() < 0.4):
        instruction.set_op_kind(index, iced.OpKind.MEMORY)
        instruction.memory_base, instruction.memory_displ_size = iced.Register.RDI, 1
        instruction.memory_displacement = rng.choice([0, 64, -64]) & ONES
        if not re.search("MOV(DQA|AP)", MNEMONICS[instruction.mnemonic]) and rng.random() < 0.5:
            instruction.memory_displacement = rng.choice([8, 3, -20]) & ONES
            instruction.memory_index, instruction.memory_index_scale = iced.Register.RSI, rng.choice([1, 2, 4, 8])
        instruction.is_broadcast = instruction.op_code().can_broadcast and rng.random() < 0.4
    else:
        choices = {prefix: [f"{prefix}{number}" for number in range(VECTORS)] for prefix in ("XMM", "YMM", "ZMM", "K")}
        choices |= {"R64": ["RAX", "RCX", "RDX"], "R32": ["EAX", "ECX", "EDX"], "R16": ["AX"], "R8": ["AL"]}
        choices |= {"RAX": ["RAX"], "EAX": ["EAX"]}
        instruction.set_op_register(index, getattr(iced.Register, rng.choice(choices[kind.split("_")[0]])))


def random_instructions(features, rng):
    for code in names(iced.Code):
        info = iced.OpCodeInfo(code)
        if MNEMONICS[info.mnemonic].lower() not in MODELS or not info.mode64 or not info.is_instruction:
            continue
        for _ in range(ROUNDS):
            instruction = iced.Instruction()
            instruction.code = code
            if not {FEATURES[each] for each in instruction.cpuid_features()} <= features:
                break
            try:
                for index, kind in enumerate(info.op_kinds()):
                    set_operand(instruction, index, OPERANDS[kind], rng)
            except KeyError:
                break
            encoder = iced.Encoder(64)
            encoder.encode(instruction, 0)
            yield encoder.take_buffer()


def random_state(rng):
    edges = [0, 1, ONES, 1 << 63, (1 << 52) - 1, (1 << 32) - 1, 1 << 32]
    words = [rng.choice([rng.getrandbits(64), rng.getrandbits(64), rng.choice(edges)]) for _ in range(WORDS)]
    middle = PLACE + 8 * (MEMORY + MEMORY_WORDS // 2)
    words[REGISTERS + 3 :] = [rng.randrange(4), middle, middle + 32, middle - 32, 0]
    return words


def on_cpu(codes, states, lanes, cpu, folder):
    vector = "ymm" if lanes == 4 else "zmm"
    places = {f"{vector}{n}": 64 * n for n in range(VECTORS)} | {r: 8 * (REGISTERS + n) for n, r in enumerate(SCALARS)}
    moves = [("vmovups" if "mm" in register else "mov", register, f"[state+{at}]") for register, at in places.items()]
    enter = "mov r10, rsp; mov r11, rbp; test rsp, rsp;" + ";".join(f"{m} {r}, {at}" for m, r, at in moves)
    leave = ";".join(f"{m} {at}, {r}" for m, r, at in moves) + f"; setz [state+{8 * WORDS - 8}]"
    lines = [".intel_syntax noprefix", f"done: {leave}; mov rsp, r10; mov rbp, r11; ret"]
    lines += [f"c{n}: {enter}; .byte {','.join(map(str, code))}; jmp done" for n, code in enumerate(codes)]
    lines += [".data; .globl cases; cases:", *(f".quad c{n}" for n in range(len(codes)))]
    (folder / "cases.s").write_text("\n".join(lines) + '\n.section .note.GNU-stack,""\n')
    (folder / "driver.c").write_text(DRIVER % WORDS)
    (folder / "input").write_bytes(b"".join(struct.pack(f"<{WORDS}Q", *state) for state in states))
    place = f"-Wl,--section-start=.state={PLACE:#x}"
    run("cc", "-static", "-no-pie", place, "-o", folder / "driver", folder / "driver.c", folder / "cases.s")
    emulator = [sys.executable, ROOT / "tests/emulate/emulate", "--cpu", cpu, "--input", folder / "input"]
    with (folder / "input").open("rb") as stream:
        command = [*(emulator if cpu not in NATIVE_BACKENDS else []), folder / "driver"]
        output = subprocess.run(command, stdin=stream, capture_output=True, check=True).stdout
    return list(struct.iter_unpack(f"<{WORDS}Q", output))


def predict(state, before):
    """The words afterwards, with None where the model says that it does not know."""
    data = struct.pack(f"<{WORDS}Q", *before)
    registers = {f"v{n}.{lane}": before[8 * n + lane] for n in range(VECTORS) for lane in range(8)}
    registers |= dict(zip(LIFTED, before[REGISTERS:], strict=False)) | {"flags": 1}

    def leaf(term):
        if term.operation == "load":
            return struct.unpack_from("<Q", data, evaluate(term.arguments[0]) + term.number - PLACE)[0]
        return term.number if term.operation == "const" else registers.get(term.name)

    def operate(term, operands):
        return None if None in operands else CONCRETE[term.operation](term.number, *operands)

    evaluate = Evaluator(leaf, operate)
    memory = list(data[8 * MEMORY : 8 * REGISTERS])
    for address in state.memory:
        value, at = evaluate(state.word(address)), evaluate(address.base) + address.offset - PLACE - 8 * MEMORY
        memory[at : at + 8] = [None] * 8 if value is None else value.to_bytes(8, "little")
    chunks = [memory[at : at + 8] for at in range(0, len(memory), 8)]
    flag = evaluate(state.result)
    return [
        *(evaluate(word) for n in range(VECTORS) for word in words_of(state.vector(n, 8), 8)),
        *(None if None in chunk else int.from_bytes(chunk, "little") for chunk in chunks),
        *(evaluate(state.scalar(register)) for register in LIFTED),
        None if flag is None else int(flag == 0),
    ]


def lift(code, lanes):
    """The state after the instruction. Half of the registers start as one term for all lanes, as loads leave them."""
    state = State(lanes, {})
    for number in range(len(code) % 2, VECTORS, 2) if lanes == 8 else ():
        state.set_vector(number, Address(entry("rdi"), 64 * number - 8 * (MEMORY + MEMORY_WORDS // 2)).column())
    (instruction,) = decode(Object(text=code)).values()
    execute(state, instruction)
    return instruction.mnemonic, state


@pytest.mark.parametrize(("cpu", "lanes", "features"), [("avx2", 4, AVX2), ("ifma", 8, AVX512)], ids=["avx2", "ifma"])
def test_models_agree_with_the_cpu(cpu, lanes, features, tmp_path):
    rng, cases = random.Random(lanes), []
    for code in random_instructions(features, rng):
        try:
            cases.append((code, *lift(code, lanes), random_state(rng)))
        except UnmodelledError:
            continue
    results = on_cpu([case[0] for case in cases], [case[-1] for case in cases], lanes, cpu, tmp_path)
    for (code, _, state, before), after in zip(cases, results, strict=True):
        for index, (predicted, found) in enumerate(zip(predict(state, before), after, strict=True)):
            if predicted is not None and (index >= MEMORY or index % 8 < lanes):
                assert predicted == found, f"word {index} after {iced.Decoder(64, code).decode()}"
    assert len(cases) > 1000
    assert lanes == 4 or {case[1] for case in cases} == set(MODELS)


@pytest.mark.skipif("avx2" not in NATIVE_BACKENDS, reason="needs AVX2")
def test_a_shuffle_of_bytes_by_a_constant_agrees_with_the_cpu(tmp_path):
    rng, code = random.Random(1), bytes.fromhex("c4e27500c2")  # vpshufb ymm0, ymm1, ymm2
    states = [random_state(rng) for _ in range(20)]
    for before, after in zip(states, on_cpu([code] * len(states), states, 4, "avx2", tmp_path), strict=True):
        state = State(4, {})
        state.set_vector(2, tuple(map(constant, before[16:20])))
        execute(state, *decode(Object(text=code)).values())
        assert predict(state, before)[:4] == list(after[:4])
