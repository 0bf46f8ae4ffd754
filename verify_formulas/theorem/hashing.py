"""What the kernel that hashes must do: one step of the standard's function, on each lane's own state and block."""

from collections.abc import Callable, Sequence
from functools import cache

from ..errors import require
from ..hashes import blake2s, sha512, shake256
from ..hashes.forms import Forms, NormalForm
from ..machine.terms import WORD
from ..proofs.context import region_of_lane
from ..proofs.contracts import Call, Contract
from ..proofs.members import Members, Pointers, Scalar
from ..scalars.nodes import Datum, Node

# From a state and a block to the next state.
HashStep = Callable[[Forms, Sequence[NormalForm], Sequence[NormalForm]], list[NormalForm]]


def _absorbs(title: str, part: str, step: HashStep, state_words: int, block_words: int, *, has_sums: bool) -> Contract:
    """The contract that the new state has the same normal form as `step` gives on the same symbolic words.

    Additions cut a hash into pieces that are small enough to compare. A hash without them is cut where it stores words.
    """

    def check(call: Call) -> None:
        forms = Forms(names_stored=not has_sums)

        @cache
        def wanted(state: tuple[Node, ...], block: tuple[Node, ...]) -> list[NormalForm]:
            return step(forms, [*map(forms.of, state)], [*map(forms.of, block)])

        for lane in range(call.layout.lanes):
            data = (call.entry.word(region_of_lane("blocks", lane), WORD * index) for index in range(block_words))
            block = tuple(each.node for each in data if isinstance(each, Datum))
            before, after = call.words("state", 0, lane), call.words("state", 0, lane, after=True)
            for index, (got, right) in enumerate(zip(after, wanted(tuple(before), block), strict=True)):
                same = forms.named(forms.of(got)) == forms.named(right)
                require(same, f"in lane {lane}, word {index} of the state is not what {title} gives")

    state = Scalar(WORD * state_words, in_vectors=True)
    inputs: dict[str, Members] = {"state": (state,), "blocks": (Pointers(WORD * block_words),)}
    return Contract(f"{title}'s {part}, on each lane's state and block", {"state": (state,)}, inputs, check)


KERNEL = "hash_blocks"
# What that kernel must do, by the name of the curve's hash.
CONTRACTS = {
    "blake2s": _absorbs(
        "BLAKE2s", "compression function", blake2s.compress, blake2s.STATE_WORDS, blake2s.BLOCK_WORDS, has_sums=True
    ),
    "sha512": _absorbs(
        "SHA-512", "compression function", sha512.compress, sha512.STATE_WORDS, sha512.BLOCK_WORDS, has_sums=True
    ),
    "shake256": _absorbs(
        "SHAKE256", "absorption", shake256.absorb, shake256.STATE_WORDS, shake256.BLOCK_WORDS, has_sums=False
    ),
}
