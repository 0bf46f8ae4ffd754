"""Requests to programs/driver.c, which calls the library on this CPU or on an emulated one."""

import struct
from typing import NamedTuple

from .emulator import run_with_input

OK, INVALID, ERROR_NULL, ERROR_RULE, ERROR_UNSUPPORTED = 0, 1, -1, -2, -3
METHODS = ["separate", "naf", "jsf", "half"]

# Where the driver puts a buffer. 0 to 63 are offsets from a 64-byte boundary.
BEFORE_HOLE, AFTER_HOLE, IN_OUTPUT = 64, 65, 66

UNWRITTEN = b"\xa5"
STACK_LIMIT = 96 * 1024


class Placed(NamedTuple):
    data: bytes
    place: int


class Request(NamedTuple):
    """One call. Every empty buffer, and None, reaches the library as a NULL pointer."""

    command: str
    backend: str | None
    method: str | None
    output: bytes | Placed  # what the output buffer holds beforehand
    arguments: list

    def encode(self):
        names = [b"" if name is None else name.encode() + b"\0" for name in (self.command, self.backend, self.method)]
        fields = [_placed(field) for field in (*names, self.output, *self.arguments)]
        return struct.pack("<I", len(fields)) + b"".join(struct.pack("<II", len(d), p) + d for d, p in fields)


class Reply(NamedTuple):
    status: int
    stack: int  # bytes used, if that was measured
    output: bytes


def _placed(field):
    return field if isinstance(field, Placed) else Placed(field, 0)


def _fields(items):
    return [field for item in items for field in item]


def _rule(rule):
    return struct.pack("<i", getattr(rule, "value", rule))


def verify_many(backend, method, rule, items):
    return Request("verify_many", backend, method, UNWRITTEN * len(items), [_rule(rule), *_fields(items)])


def verify_hashed(backend, method, rule, items, digests, splits):
    arguments = [_rule(rule), digests, splits, *_fields(items)]
    return Request("verify_hashed", backend, method, UNWRITTEN * len(items), arguments)


def verify_combined(backend, rule, items, seed):
    """The output is the verdicts, and then four bytes: how many of them came from a combination that held."""
    arguments = [_rule(rule), seed, *_fields(items)]
    return Request("verify_combined", backend, None, UNWRITTEN * (len(items) + 4), arguments)


def keyset_new(backend, keys):
    """Makes the set for the calls of verify_known that follow. The status is 1 if there is one."""
    return Request("keyset_new", backend, None, b"", [b"".join(keys)])


def verify_known(rule, items):
    return verify_many(None, None, rule, items)._replace(command="verify_known")


def hash_many(backend, items):
    return Request("hash_many", backend, None, UNWRITTEN * 64 * len(items), _fields(items))


def dsm_many(backend, method, triples):
    """Takes (s, h, encoding) triples. The output is the points and then the flags."""
    s, h = (b"".join(triple[n].to_bytes(32, "little") for triple in triples) for n in (0, 1))
    points = b"".join(triple[2] for triple in triples)
    return Request("dsm_many", backend, method, UNWRITTEN * 33 * len(triples), [s, h, points])


def public(request):
    """The same call through the public entry, which takes its backend and method from the environment."""
    return request._replace(command="public_" + request.command, backend=None, method=None)


def query(command, backend=None, size=0):
    return Request(command, backend, None, bytes(size), [])


class Crash(AssertionError):
    """The driver did not finish."""


def run_driver(program, requests, *, cpu=None, runner=(), measure_stack=False, **variables):
    """The replies to these requests from one run of `program`, on the emulated `cpu` if one is named."""
    assert program.exists(), f"there is no {program}; run make test-programs"
    command = [*runner, program, *["--stack"] * measure_stack]
    done = run_with_input(command, b"".join(request.encode() for request in requests), cpu=cpu, **variables)
    if done.returncode or done.stderr:
        raise Crash(f"{program.name} on {cpu or 'this CPU'} gave {done.returncode}:\n{done.stderr.decode()}")
    replies, at = [], 0
    for request in requests:
        end = at + 8 + len(_placed(request.output).data)
        replies.append(Reply(*struct.unpack_from("<iI", done.stdout, at), done.stdout[at + 8 : end]))
        at = end
    assert at == len(done.stdout)
    return replies


def moved(request, places):
    """The request with its output and then each argument at the next of these places."""
    output, *arguments = [Placed(data, next(places)) for data in (request.output, *request.arguments)]
    return request._replace(output=output, arguments=arguments)
