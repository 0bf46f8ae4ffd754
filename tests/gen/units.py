"""Runs the generator's routines in the IR's interpreter, which also checks every computed interval."""

from functools import cache

from edlanes.gen.descriptions.backends import BACKENDS
from edlanes.gen.ir.interpret import run
from edlanes.gen.pipeline.options import Options
from edlanes.gen.pipeline.target import build_unit, model_for
from edlanes.gen.schemes.eddsa import ED25519


@cache
def unit_of(name):
    backend = BACKENDS[name]
    model = model_for(backend, Options())
    return build_unit(backend, model.choices[name] if model else backend.choices, ED25519)


def call(unit, definition, *inputs):
    """Gives the first parameter's bytes after the call."""
    routine = unit.routine(definition)
    out = bytearray(routine.parameters[0].type.size)
    run(routine, unit.backend.lanes, out, *map(bytearray, inputs))
    return out


def rows(numbers, size=32):
    return b"".join(number.to_bytes(size, "little") for number in numbers)


def numbers_of(data, size=32):
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def vectors(lanes):
    """From each lane's words to a vector for each word."""
    return rows([word for vector in zip(*lanes, strict=True) for word in vector], 8)


def lanes_of(data, count):
    words = numbers_of(data, 8)
    return [words[lane::count] for lane in range(count)]


def scalar_vectors(numbers, words=4):
    return vectors([numbers_of(rows([number], 8 * words), 8) for number in numbers])
