"""EdDSA as RFC 8032 has it, and its two instances."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from ..descriptions.scheme import SHA512, SHAKE256, Macro, Operation, Scheme, SelfTest
from ..formulas import ristretto, subgroup
from ..formulas.curve import Curve
from ..formulas.statements import EDWARDS_LAWS
from .answers import eddsa as answers
from .answers.parameters import Domain, Instance
from .edwards import edwards_group
from .sources import DSM, FIELD, HASH, ITEMS, MULTIPLY, SIGN, SIGN_VARIANT, WIPE, files

_RFC = files("hash", "hash.h") + files("eddsa", "rfc.h")
_VARIANT = files("eddsa", "stream.c stream.h variant.c variant.h")
_HEAP = files("host", "system.h")
_BULK = WIPE + _HEAP + files("points", "bulk.c bulk.h multiscalar.c points.c scalars.c")
_BULK_SETS = ("hash", "secret", "ranges", "scalars", "sums", "public-sums")

_VERIFY = Operation(
    "verification under seven rules",
    ("hash", "verify-{method}"),
    ITEMS + _RFC + files("host", "float.h") + files("eddsa", "verify.c verify.h"),
)
_SIGN = Operation(
    "key generation and signing", ("hash", "secret", "keys", "sign"), SIGN + _RFC + files("eddsa", "seeds.c")
)
_DIGESTS = Operation("verification from digests", (), files("eddsa", "digests.c"), needs=("verify",))
_KNOWN = Operation(
    "verification with known keys",
    ("known",),
    _HEAP + files("batches", "keyset.c keyset.h known.c"),
    needs=("verify",),
)
_COMBINED = Operation(
    "combined verification",
    ("combined",),
    _HEAP + files("host", "random.c") + files("batches", "chunk.c chunk.h combined.c search.c keyset.h"),
    needs=("verify",),
)
_POINTS = Operation(
    "Edwards points and scalars in bulk",
    (*_BULK_SETS, "points"),
    _BULK + HASH + _RFC + files("points", "edwards25519.c"),
)
_RISTRETTO = Operation(
    "ristretto255 and scalars in bulk",
    (*_BULK_SETS, "ristretto255"),
    _BULK + files("points", "ristretto255.c"),
)


def _ladder(title: str, entries: tuple[str, ...]) -> Operation:
    return Operation(title, ("secret", "ladder"), MULTIPLY + _RFC + files("eddsa", "ladder.c") + entries)


def _variants(title: str) -> dict[str, Operation]:
    return {
        "digests": _DIGESTS,
        "verify-variants": Operation(
            f"verification of {title}ctx, of {title}ph and in pieces",
            (),
            _VARIANT + files("eddsa", "verifier.c verify_variant.c"),
            needs=("verify", "digests"),
        ),
        "sign-variants": Operation(
            f"signing with {title}ctx and {title}ph",
            (),
            _VARIANT + SIGN_VARIANT + files("eddsa", "sign_context.c"),
            needs=("sign",),
        ),
    }


@dataclass(frozen=True)
class EdDSA(Scheme):
    instance: Instance

    templates = "eddsa"
    errors = ("NULL", "RULE", "UNSUPPORTED", "OVERLAP", "SIGNER", "FAULT", "VARIANT", "LENGTH", "STREAM", "CHANGED")

    def macros(self) -> list[Macro]:
        domain = self.instance.domain
        numbers = ", ".join(map(str, domain.label))
        label = Macro("DOMAIN_LABEL", "{" + numbers + "}", f"The text that {domain.name} starts with.")
        return [label, Macro("ALWAYS_HAS_DOMAIN", "1")] if domain.always else [label]

    def constants(self) -> dict[str, tuple[int, str]]:
        return {
            "CLAMP_LOW_BITS": (self.instance.clamp_low_bits, "that a secret scalar loses"),
            "CLAMP_TOP_BIT": (self.instance.clamp_top_bit, "that it gains, with none above"),
        }

    def self_test(self) -> SelfTest:
        columns = answers.signature_answers(self.instance) | answers.exchange_answers(self.instance)
        columns |= answers.crafted_answers(self.instance) | answers.variant_answers(self.instance)
        return SelfTest(columns, answers.rule_answers(self.instance))


@dataclass(frozen=True)
class Ed25519(EdDSA):
    @property
    def operations(self) -> Mapping[str, Operation]:
        return {
            "verify": _VERIFY,
            "known": _KNOWN,
            "combined": _COMBINED,
            "dsm": DSM,
            "sign": _SIGN,
            "x25519": _ladder("X25519", files("eddsa", "x25519.c")),
            **_variants("Ed25519"),
            "points": _POINTS,
            "ristretto255": _RISTRETTO,
            "field": FIELD,
        }

    @property
    def default_operations(self) -> list[str]:
        return ["verify"]


@dataclass(frozen=True)
class Ed448(EdDSA):
    @property
    def operations(self) -> Mapping[str, Operation]:
        exchange = _ladder("X448", files("ed448", "x448.c"))
        return {"verify": _VERIFY, "sign": _SIGN, "x448": exchange, **_variants("Ed448"), "field": FIELD}


def _ed25519() -> Ed25519:
    curve = Curve(
        name="ed25519",
        prime=2**255 - 19,
        d=Fraction(-121665, 121666),
        order=2**252 + 27742317777372353535851937790883648493,
        cofactor=8,
        base_y=Fraction(4, 5),
    )
    group = replace(edwards_group(curve, signs=True), laws=EDWARDS_LAWS, subgroup=subgroup, ristretto=ristretto)
    domain = Domain("dom2", b"SigEd25519 no Ed25519 collisions", always=False)
    sets = ["field", "dsm", "hash", "verify-half", "verify-pairs"]
    sets += (f"{job}-{method}" for job in ("verify", "multiply") for method in ("separate", "naf", "jsf"))
    sets += ["verify-one", "known", "combined", "secret", "keys", "sign", "ladder"]
    sets += ["ranges", "scalars", "sums", "public-sums", "points", "ristretto255"]
    return Ed25519(group, SHA512, tuple(sets), Instance(group, SHA512, domain, "x25519"))


def _ed448() -> Ed448:
    """X448 runs on a curve that is only isogenous to it. So its ladder cannot serve the separate approach."""
    curve = Curve(
        name="ed448",
        prime=2**448 - 2**224 - 1,
        a=Fraction(1),
        d=Fraction(-39081),
        order=2**446 - 13818066809895115352007386748515426880336692474882178609894547503885,
        cofactor=4,
        base_y=Fraction(
            "2988192100784814926760179304439306734375440401540802420959282413723315"
            "06189835876003536878655418784733982303233503462500531545062832660"
        ),
        isogenous_a=156326,
    )
    group = edwards_group(curve, signs=True)
    sets = ("field", "hash", "verify-half", "verify-one", "secret", "keys", "sign", "ladder")
    return Ed448(group, SHAKE256, sets, Instance(group, SHAKE256, Domain("dom4", b"SigEd448", always=True), "x448"))


ED25519, ED448 = _ed25519(), _ed448()
