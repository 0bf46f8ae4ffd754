"""The two double-odd curves, each under the protocols of jq255 (C2SP) and of do255 (Pornin 2020)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..descriptions import fillers
from ..descriptions.group import Group, PointEncoding
from ..descriptions.scheme import BLAKE2S, SHAKE256, Hash, Macro, Operation, Scheme, SelfTest
from ..formulas.double_odd import encoding
from ..formulas.double_odd.curve import E_SHAPE, S_SHAPE, DoubleOdd
from ..formulas.double_odd.laws import quartic_laws
from .answers.double_odd import double_odd_answers
from .sources import FIELD, ITEMS, KEYS, SIGN, SIGN_VARIANT, files


class Protocols(NamedTuple):
    """One specification of how these groups sign and exchange keys."""

    name: str
    hash: Hash
    signature_bytes: int
    default_prehash: str  # the name, in a signature, of the hash whose digests the specification signs
    default_prehash_title: str


JQ255 = Protocols("jq255", BLAKE2S, 48, "blake2s", "BLAKE2s")
DO255 = Protocols("do255", SHAKE256, 64, "2.16.840.1.101.3.4.2.8", "SHA3-256")
_CURVES = (
    DoubleOdd("e", 2**255 - 18651, E_SHAPE, order=2**254 - 131528281291764213006042413802501683931, base_u=-1),
    DoubleOdd("s", 2**255 - 3957, S_SHAPE, order=2**254 + 56904135270672826811114353017034461895, base_u=3),
)


@dataclass(frozen=True)
class DoubleOddScheme(Scheme):
    """Its private keys are scalars, and its digests as long. An element has one encoding, so it needs no findings."""

    protocols: Protocols

    templates = "double_odd"
    errors = ("NULL", "UNSUPPORTED", "OVERLAP", "SIGNER", "FAULT", "VARIANT", "CHANGED")
    point_findings = ()
    equation_findings = ()

    @property
    def operations(self) -> Mapping[str, Operation]:
        texts = files("double_odd", f"protocol.h {self.protocols.name}.c")
        keys = texts + files("double_odd", "private_keys.c")
        marks = files("double_odd", "marks.c")
        key_sets = ("hash", "secret", "keys", "ranges")
        exchange_sets = tuple(name for name in self.sets if name.startswith("ecdh"))
        return {
            "verify": Operation(
                "verification",
                ("hash", "commitments"),
                ITEMS + texts + files("double_odd", "commitments.c"),
            ),
            "sign": Operation("key generation and signing", (*key_sets, "sign"), SIGN + keys),
            "ecdh": Operation("key exchange", key_sets + exchange_sets, KEYS + keys + files("double_odd", "ecdh.c")),
            "verify-variants": Operation(
                "verification of digests", (), marks + files("double_odd", "verify_marked.c"), needs=("verify",)
            ),
            "sign-variants": Operation(
                "signing digests, and with nonce seeds",
                (),
                marks + SIGN_VARIANT + files("double_odd", "sign_marked.c"),
                needs=("sign",),
            ),
            "field": FIELD,
        }

    @property
    def signature_bytes(self) -> int:
        return self.protocols.signature_bytes

    @property
    def digest_bytes(self) -> int:
        return self.group.encoding.size

    @property
    def stack_limit(self) -> int:
        """A key exchange scans a table of whole vectors."""
        return 128 * 1024

    def macros(self) -> list[Macro]:
        return [Macro("CURVE_NAME", f'"{self.group.curve.name}"')]

    def self_test(self) -> SelfTest:
        return SelfTest(double_odd_answers(self, self.protocols.default_prehash), {})


def _scheme(curve: DoubleOdd, protocols: Protocols) -> DoubleOddScheme:
    reciprocal = protocols == DO255
    codec = encoding.shaped(curve.shape, curve.prime, reciprocal=reciprocal)
    group = Group(
        replace(curve, name=protocols.name + curve.name),
        replace(PointEncoding.of_rfc8032(curve.prime), reciprocal=reciprocal),
        quartic_laws(curve.shape),
        points=fillers.double_odd_points(curve.shape),
        decoding=fillers.double_odd_decoding(codec),
        quartic=fillers.double_odd_quartic(codec),
    )
    sets = ["field", "hash", "secret", "keys", "ranges", "sign", "commitments", "ecdh"]
    sets += ["ecdh-halves"] * (curve.shape == E_SHAPE)
    return DoubleOddScheme(group, protocols.hash, tuple(sets), protocols)


DOUBLE_ODD = [_scheme(curve, protocols) for protocols in (JQ255, DO255) for curve in _CURVES]
