"""The plans that take items to their verdicts, and those of the double-scalar multiplications that stand alone."""

from ...formulas.domain import ED25519, Domain
from ...proofs.members import DECODED, FLAG, NUMBER, Found
from ...proofs.plans import PACKS, At, Do, Each, Operation, Parameter, Plan, do, operation
from ..batches import POINT_PENDING, RATIO_PENDING
from ..curve import MONTGOMERYS_TRICK, any_scalar, entries_of
from ..entries import one_entry
from ..items import VERDICTS, items_of, one_item, pack_of
from ..known import KEY
from ..verification import EXACT_METHODS, H
from .inversion import inverting_alone, sharing_an_inversion

READ = do("read_items", "pack", "in_range", "items")
APPLY_RULES = do("apply_rules", "verdicts", "findings", "in_range")
_VERDICTS = "each item's verdict under every rule"
_KNOWN = "each rule's verdict, for an item whose R is the encoding of S·B - h·A; it rejects any other"


def columns(domain: Domain) -> list[Parameter]:
    return [Parameter("verdicts", "out", VERDICTS, PACKS), Parameter("items", "in", items_of(domain), PACKS)]


def _verifier(domain: Domain, says: str, primitive: str, *others: Parameter) -> Operation:
    verify = do(primitive, "findings", "pack", *(each.name for each in others))
    return operation(says, [*columns(domain), *others], [Each(PACKS, [READ, verify, APPLY_RULES])])


def verifiers(domain: Domain) -> dict[str, Operation]:
    splits = Parameter("splits", "in", entries_of(domain), PACKS)
    decoded = [Parameter(name, "in", DECODED, PACKS) for name in ("keys", "commitments")]
    return {
        "propose_splits": operation(
            "writes only its proposals, which the verifiers check",
            [splits._replace(direction="out"), Parameter("items", "in", items_of(domain), PACKS)],
            [Each(PACKS, [READ, do("split", "splits", At("pack", pack_of(domain)[:H]))])],
            complete=False,
        ),
        **{f"verdicts_{method}": _verifier(domain, _VERDICTS, f"verify_{method}") for method in EXACT_METHODS},
        "verdicts_half": _verifier(domain, f"{_VERDICTS}, for any proposed splits", "verify_half", splits),
        "verdicts_decoded": _verifier(domain, f"{_VERDICTS}, given its points", "verify_decoded", splits, *decoded),
        "verdicts_half_alone": operation(
            "the item's verdict under every rule, in the first lane, for any proposed split",
            [
                Parameter("verdicts", "out", VERDICTS),
                Parameter("item", "in", one_item(domain)),
                Parameter("split", "in", one_entry(domain)),
            ],
            [
                do("read_item_in_halves", "pack", "in_range", "item"),
                do("spread_entry", "splits", "split"),
                do("verify_one", "findings", "pack", "splits"),
                do("gather_findings", "findings"),
                APPLY_RULES,
            ],
        ),
    }


def with_known_keys() -> dict[str, Operation]:
    """In place of its key, an item has the offset of that key's tables, and then the flags that build_keys gave."""
    in_range, tables = At("waiting", POINT_PENDING), Parameter("tables", "in", (Found(KEY),))

    def start(reader: str, primitive: str) -> list[Do]:
        return [do(reader, "pack", in_range, "items"), do(primitive, "waiting", "product", "pack", "tables")]

    finish = [
        do("finish_point", "bytes", "product", "waiting"),
        do("pending_is_small", "small", "waiting"),
        do("match_commitments", "findings", "bytes", "small", "items"),
        do("apply_rules", "verdicts", "findings", in_range),
    ]
    verdicts, items = columns(ED25519)
    return {
        "verdicts_known": operation(
            _KNOWN,
            [verdicts, items, Parameter("waiting", "out", (*POINT_PENDING, FLAG), PACKS), tables],
            sharing_an_inversion(start("read_items", "start_known"), finish),
            lemmas=(MONTGOMERYS_TRICK,),
        ),
        "verdicts_known_alone": operation(
            f"{_KNOWN}; for the first item, if `right` is set",
            [verdicts._replace(per=""), Parameter("right", "out", (FLAG,)), items._replace(per=""), tables],
            *inverting_alone([start("read_item", each) for each in ("start_known_alone", "start_known")], finish),
        ),
    }


def recommitting(domain: Domain) -> dict[str, Operation]:
    parameters = [
        Parameter("points", "out", NUMBER, PACKS),
        Parameter("good", "out", (FLAG,), PACKS),
        Parameter("pending", "out", POINT_PENDING, PACKS),
        Parameter("items", "in", items_of(domain), PACKS),
    ]
    start = [READ, do("start_commitment", "pending", "product", "good", "pack"), do("require_also", "good", "in_range")]
    plan = sharing_an_inversion(start, [do("finish_point", "points", "product", "pending")])
    says = "whether A is a key and s is below l, and if so the encoding of s·B - h·A"
    return {"recommit": operation(says, parameters, plan, lemmas=(MONTGOMERYS_TRICK,))}


def multipliers(domain: Domain) -> dict[str, Operation]:
    parameters = [
        Parameter("points", "inout", NUMBER, PACKS),
        Parameter("good", "out", (FLAG,), PACKS),
        Parameter("pending", "out", RATIO_PENDING, PACKS),
        *(Parameter(name, "inout", (any_scalar(domain),), PACKS) for name in "sh"),
    ]

    def plan(method: str) -> Plan:
        start = [
            *(do("check_range", f"{name} in range", name) for name in "sh"),
            do(f"start_difference_{method}", "pending", "product", "good", "s", "h", "points"),
            *(do("require_also", "good", f"{name} in range") for name in "sh"),
        ]
        return sharing_an_inversion(start, [do("finish_point", "points", "product", "pending")])

    says = "whether s and h are below l and A is on the curve, and if so the encoding of s·B - h·A"
    lemmas = (MONTGOMERYS_TRICK,)
    return {f"differences_{it}": operation(says, parameters, plan(it), lemmas=lemmas) for it in EXACT_METHODS}
