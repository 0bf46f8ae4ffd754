"""Changes to a request that show how the library treats memory."""

from ..harness.driver import IN_OUTPUT, Placed

REGISTER_BYTES, STACK_BYTES = 4096, 112 * 1024  # as in programs/secrets.c
_LEFTOVER_BYTES = REGISTER_BYTES + STACK_BYTES


def in_place(request, index):
    """The request with its output written over the argument at this index."""
    arguments = [Placed(data, IN_OUTPUT if n == index else 0) for n, data in enumerate(request.arguments)]
    return request._replace(arguments=arguments)


def with_leftovers(request):
    """The driver makes the call as given, and again with every bit of its first argument flipped."""
    return request._replace(command="residue", output=request.output + bytes(64 + 2 * _LEFTOVER_BYTES))


def leftovers_in(reply):
    """For each of those two calls: the registers after it, followed by the stack."""
    return reply.output[-2 * _LEFTOVER_BYTES : -_LEFTOVER_BYTES], reply.output[-_LEFTOVER_BYTES:]
