"""From the findings about a signature to its verdict under each rule. A truth value is the top bit of its word."""

from functools import reduce

from ...._rules import ALLOWED, RULES, Allows, Rule
from ...ir.block import Value
from ...ir.memory import WORD, Bytes, Struct
from ...lowering.blocks import logic
from ...lowering.kernel import Kernel, computes
from .items import items_type, load_items

# What a rule asks of the findings, unless it allows the opposite.
_DEMANDS = {
    Allows.NON_CANONICAL_KEY: "a_canonical",
    Allows.NON_CANONICAL_R: "r_canonical",
    Allows.SMALL_KEY: "~a_small_order",
    Allows.SMALL_R: "~r_small_order",
}


def verdicts_type(k: Kernel) -> Struct:
    return k.types.vectors("verdicts", *(rule.replace("-", "_") for rule in RULES))


def _conditions(rule: Rule) -> list[str]:
    equation = "small" if Allows.COFACTOR in ALLOWED[rule] else "neutral"
    demands = (demand for excuse, demand in _DEMANDS.items() if excuse not in ALLOWED[rule])
    return ["in_range", "a_on_curve", "r_on_curve", *demands, equation]


@computes("{verdicts} = whether each rule accepts these {findings}, with s {in_range}")
def apply_rules(k: Kernel) -> None:
    """A mask for each rule, in the order of their numbers."""
    verdicts, findings = k.output("verdicts", verdicts_type(k)), k.input("findings", k.types.findings)
    masks = {name: findings[name] for name in k.scheme.findings} | {"in_range": k.input("in_range", k.types.vector)}
    with k.block("the rules"):
        for rule, verdict in zip(RULES, verdicts.parts(), strict=True):
            conditions = _conditions(rule)
            used = {name: masks[name] for name in (each.removeprefix("~") for each in conditions)}
            logic(k, verdict, " & ".join(conditions), **used)


@computes("{findings} gets the flags of R from its last lane")
def gather_findings(k: Kernel) -> None:
    """Where one signature was spread over the lanes, this brings all its findings to the first."""
    findings = k.inout("findings", k.types.findings)
    with k.block("the flags of R") as block:
        for name in k.scheme.point_findings:
            flag = findings[f"r_{name}"]
            block.store(flag, block.broadcast(flag.view(Bytes(WORD), flag.type.size - WORD)))


@computes("{findings} = the flags {a} and {r}, as if the equation held")
def assume_equation(k: Kernel) -> None:
    """The findings of a signature whose equation is left to a combination."""
    findings = k.output("findings", k.types.findings)
    flags = {point: k.input(point, k.types.flags) for point in "ar"}
    with k.block("findings") as block:
        for point, own in flags.items():
            for name in k.scheme.point_findings:
                block.store(findings[f"{point}_{name}"], block.load(own[name]))
        for name in k.scheme.equation_findings:
            block.store(findings[name], ~block.value(0))


@computes("{findings} = what follows for {items} if R is {bytes}, a point that may be {small}")
def match_commitments(k: Kernel) -> None:
    """The findings with a known key, given the encoding of s·B - h·A.

    If R has those bytes, it is on the curve and canonical, and the equation holds. Otherwise no rule accepts these
    findings. The key's row holds the offset of its tables, and then its flags.
    """
    findings, encodings = k.output("findings", k.types.findings), k.input("bytes", k.types.encodings)
    small, items = k.input("small", k.types.vector), k.input("items", items_type(k))
    with k.block("compare with R") as block:
        item = load_items(k, block, k.types.rows_of(items))
        computed = block.load_rows(k.types.rows_of(encodings), k.group.scalar_words)
        matches = reduce(Value.__or__, map(Value.__xor__, computed, item.commitment)).is_zero()
        _, *key_flags = item.key
        block.store_all(findings, [*key_flags, matches, matches, block.load(small), matches, matches])


@computes("{good} = {good} and {other}")
def require_also(k: Kernel) -> None:
    """Clears the mask where the other one is clear."""
    good, other = k.inout("good", k.types.vector), k.input("other", k.types.vector)
    logic(k, good, "good & other", good=good, other=other)
