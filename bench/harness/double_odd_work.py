"""jq255e and jq255s: the inputs, with crrl's results, and who is timed on them."""

from collections.abc import Iterable
from functools import cache, partial
from random import Random

from . import libraries
from .contenders import Contender, backends
from .ed448_work import CRRL, SIGN, VERIFY
from .inputs import KEYS, SHORT_MESSAGE, Inputs, of_columns, of_records
from .timing import FEW, Case, full_call, results_of

CURVES, ECDH = ("jq255e", "jq255s"), "ecdh"
_SIZE, _SIGNATURE = 32, 48


def _crrl(curve: str, entry: str) -> Contender:
    return Contender(CRRL, entry, libraries.rust_native, f"crrl_{curve}_{entry}", batches=False)


@cache
def _all_inputs(curve: str) -> dict[str, Inputs]:
    """Signing and key exchange have one private key, so crrl derives its public key just once."""
    random = Random(curve)
    privates = [random.getrandbits(253).to_bytes(_SIZE, "little") for _ in range(KEYS)]
    messages, own = [random.randbytes(SHORT_MESSAGE) for _ in range(KEYS)], privates[:1] * KEYS
    keys = results_of(_crrl(curve, "keys"), [privates], _SIZE)
    signatures = results_of(_crrl(curve, SIGN), [privates, messages], _SIGNATURE)
    return {
        VERIFY: of_records(list(zip(keys, signatures, messages, strict=True))),
        SIGN: of_columns([own, messages], results_of(_crrl(curve, SIGN), [own, messages], _SIGNATURE)),
        ECDH: of_columns([own, keys], results_of(_crrl(curve, ECDH), [own, keys], _SIZE)),
    }


def cases(curve: str) -> Iterable[Case]:
    library = partial(libraries.curve_bundle, curve)
    for entry, inputs in _all_inputs(curve).items():
        for name in backends():
            yield Case(Contender(name, entry, library, f"bench_{entry}", backend=name), inputs, full_call(name))
        yield Case(_crrl(curve, entry), inputs, FEW)
