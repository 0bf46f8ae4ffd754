"""Small random edits of one routine: of an instruction or a constant that it reads, or of a line of C."""

import re
from typing import NamedTuple

import iced_x86 as iced

NOP = b"\x90"
_MOST_TRIES = 10_000
_OPERATORS = {"+": "-", "-": "+", "*": "+", "&": "|", "|": "&", "^": "|", "<<": ">>", ">>": "<<"}


class Patch(NamedTuple):
    offset: int  # in the code, or for a constant in its section
    data: bytes
    description: str
    section: str = ""
    deletes: bool = False


def _other_register(register, rng, vectors):
    info = iced.RegisterInfo(register)
    count = vectors if iced.RegisterExt.is_vector_register(register) else 8 if iced.RegisterExt.is_k(register) else 16
    return info.base + rng.choice([number for number in range(count) if number != info.number])


def _swap_register(raw, rng, lanes):
    index = rng.randrange(raw.op_count)
    if raw.op_kind(index) == iced.OpKind.REGISTER:
        raw.set_op_register(index, _other_register(raw.op_register(index), rng, 4 * lanes))
    elif raw.op_kind(index) == iced.OpKind.MEMORY and not raw.is_ip_rel_memory_operand:
        raw.memory_base = _other_register(raw.memory_base, rng, 4 * lanes)


def _change_immediate(raw, rng, lanes):
    """An immediate, a displacement or a jump's distance."""
    index, step = rng.randrange(raw.op_count), rng.choice([-1, 1])
    kind = raw.op_kind(index)
    if kind == iced.OpKind.NEAR_BRANCH64:
        raw.near_branch64 = (raw.near_branch64 + step * rng.choice([1, 5, 64])) % 2**64
    elif kind == iced.OpKind.MEMORY and not raw.is_ip_rel_memory_operand:
        raw.memory_displacement = (raw.memory_displacement + step * rng.choice([8, 8 * lanes])) % 2**64
    elif kind not in (iced.OpKind.REGISTER, iced.OpKind.MEMORY):
        raw.set_immediate_u64(index, (raw.immediate(index) + step * rng.choice([1, 1, 8 * lanes])) % 2**64)


def _flip_constant(code, instruction, rng):
    if instruction.mnemonic in ("call", "jmp"):
        return None
    accesses = code.lift(instruction.offset, instruction.end).state.accesses
    for address, size, *_ in (each for each in accesses if each[0].base in code.constants):
        at, bit = address.offset + rng.randrange(size), rng.randrange(8)
        data = bytes([code.constants[address.base][at] ^ (1 << bit)])
        return Patch(at, data, f"bit {bit} of constant byte {at}", address.base.name)
    return None


def _try_patch(code, instruction, rng):
    at, old = instruction.offset, code.binary.text[instruction.offset : instruction.end]
    raw, encoder = iced.Decoder(64, old, ip=at).decode(), iced.Encoder(64)
    where = f"{at:#x}: {code.disassemble(instruction)}"
    change = rng.choice([None, *[_swap_register, _change_immediate] * 2])
    if not change:
        return Patch(at, NOP * len(old), f"{where} deleted", deletes=True)
    if raw.is_ip_rel_memory_operand and change is _change_immediate:
        return _flip_constant(code, instruction, rng)
    try:
        change(raw, rng, code.lanes)
        encoder.encode(raw, at)
    except (ValueError, OverflowError):  # no operands, or no such encoding
        return None
    new = encoder.take_buffer()
    return Patch(at, new, f"{where} -> {raw}") if len(new) == len(old) and new != old else None


def _try_word(code, instruction, rng):
    """On AArch64 a flipped bit is another register, immediate or operation. What a linker fills in is only deleted."""
    at, where = instruction.offset, f"{instruction.offset:#x}: {code.disassemble(instruction)}"
    if instruction.mnemonic == "address x []" and (pool := instruction.operands[1].symbol) in code.binary.constants:
        place, bit = rng.randrange(len(code.binary.constants[pool])), rng.randrange(8)
        data = bytes([code.binary.constants[pool][place] ^ (1 << bit)])
        return Patch(place, data, f"bit {bit} of constant byte {place}", pool)
    if at in code.binary.fields or rng.random() < 0.2:
        return Patch(at, bytes.fromhex("1f2003d5") * (instruction.size // 4), f"{where} deleted", deletes=True)
    bit = rng.randrange(24)
    word = int.from_bytes(code.binary.text[at : instruction.end], "little") ^ (1 << bit)
    return Patch(at, word.to_bytes(4, "little"), f"{where}, bit {bit}")


def patch_routine(code, instructions, rng):
    attempt = _try_patch if code.binary.architecture == "x86-64" else _try_word
    while True:
        if patch := attempt(code, rng.choice(instructions), rng):
            return patch


def _other_token(token, before, rng):
    if token in _OPERATORS:
        return _OPERATORS[token]
    if token.startswith("0x"):
        number = int(token[:-3], 16)
        bit = rng.randrange(number.bit_length() or 1)
        return f"{number ^ (1 << bit):#x}ULL"
    if token.isdigit():
        return str(abs(int(token) + rng.choice([-8, -1, 1, 8])))
    if token in (variables := re.findall(r"\bu(?:64|128) (\w+) =", before.rpartition("{")[2])):
        return rng.choice(variables[-8:])
    names = re.findall(r"\bat_\w+(?= =)", before) if token.startswith("at_") else re.findall(r"char \*(\w+)", before)
    return rng.choice(names) if token in names else token


def is_editable(text):
    """Wiping registers and prefetching come to nothing in C, but for the lines that report the stack's depth."""
    idle = r"\s*($|/\*|\(void\)|[{}]|(const volatile )?uintptr_t stack_|return stack_lower)"
    return any(not re.match(idle, line) for line in text.split("\n")[1:])


def edit_routine(text, rng):
    """The routine with a statement deleted or one token changed, so that it is still C. And what was done."""
    lines = text.split("\n")
    for _ in range(_MOST_TRIES):
        index = rng.randrange(1, len(lines))
        line = lines[index].partition(" /*")[0]
        start = line.find("=") + 1
        tokens = list(re.finditer(r"\w+|(?<= )(?:<<|>>|[-+*&|^])(?= )", line[start:]))
        if not tokens or line.lstrip().startswith(("/*", "(void)")):
            continue
        if re.match(r"\s*(store|(return )?edlanes_|stack_low = |\w+ \+=)", line) and rng.random() < 0.25:
            new = ""
        else:
            token = rng.choice(tokens)
            other = _other_token(token[0], "\n".join(lines[:index]), rng)
            new = line[: start + token.start()] + other + line[start + token.end() :]
        if new != line:
            return "\n".join([*lines[:index], new, *lines[index + 1 :]]), f"{index}: {line.strip()} -> {new.strip()}"
    raise AssertionError(f"no edit changes this routine:\n{text}")
