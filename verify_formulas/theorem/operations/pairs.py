"""The plans of the half method for two packs at a time. Each may take the packs side by side, or in turn."""

from ...formulas.domain import ED25519
from ...proofs.members import DECODED
from ...proofs.plans import PAIRS, At, Do, Each, Operation, Parameter, do, operation
from ..curve import entries_of
from ..items import VERDICTS, items_of, pack_of
from ..verification import PAIR, H

_ITEMS, _SPLITS = items_of(ED25519), entries_of(ED25519)
_WAYS = range(2)
_PACKS = [f"pack {way}" for way in _WAYS]
_READ = [do("read_items", _PACKS[way], f"in range {way}", At("items", _ITEMS * way)) for way in _WAYS]
_BOTH_ITEMS = Parameter("items", "in", _ITEMS * 2, PAIRS)


def _proposing() -> Operation:
    hashes = [At(pack, pack_of(ED25519)[:H]) for pack in _PACKS]
    side_by_side = [do("split_both", "splits", *hashes)]
    in_turn = [do("split", At("splits", _SPLITS * way), hashes[way]) for way in _WAYS]
    return operation(
        "writes only its proposals, which the verifiers check",
        [Parameter("splits", "out", _SPLITS * 2, PAIRS), _BOTH_ITEMS],
        *([Each(PAIRS, [*_READ, *calls])] for calls in (side_by_side, in_turn)),
        complete=False,
    )


def _judge(way: int, verifier: str, *points: At) -> list[Do]:
    return [
        do(verifier, "findings", _PACKS[way], At("splits", _SPLITS * way), *points),
        do("apply_rules", At("verdicts", VERDICTS * way), "findings", f"in range {way}"),
    ]


def _verifying() -> Operation:
    side_by_side, in_turn = [do("decode_four", "points", *_PACKS)], []
    for way in _WAYS:
        side_by_side += _judge(way, "verify_decoded", At("points", PAIR * way), At("points", PAIR * way + DECODED))
        in_turn += _judge(way, "verify_half")
    return operation(
        "each item's verdict under every rule, for any proposed splits",
        [Parameter("verdicts", "out", VERDICTS * 2, PAIRS), _BOTH_ITEMS, Parameter("splits", "in", _SPLITS * 2, PAIRS)],
        *([Each(PAIRS, [*_READ, *calls])] for calls in (side_by_side, in_turn)),
    )


def operations() -> dict[str, Operation]:
    return {"propose_splits_in_pairs": _proposing(), "verdicts_half_in_pairs": _verifying()}
