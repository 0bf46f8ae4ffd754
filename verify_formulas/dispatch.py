"""Holds what the headers tell the runtime, and the user, to what the code is proved for."""

import re

from .backends import ASSEMBLED, NAMES
from .errors import ProofError, require
from .formulas.domain import Domain, EdwardsDomain, QuarticDomain
from .manifest import Manifest, read_bounds
from .proofs.claims import Layout
from .texts.dispatcher import Fields, read_table
from .texts.headers import Headers
from .texts.lines import read, without_c_comments

_EVERY_CPU = {"intel8086", "intel186", "intel386", "x64", "sse", "sse2", "multibytenop", "cetibt"}
_IMPLIED = {"avx2": {"avx"}, "avx512f": {"avx", "avx2"}}  # every CPU with the one has the others
_FLAGS = ("ON_CURVE", "CANONICAL", "SMALL_ORDER")
_FINDINGS = [*(f"FINDING_{point}_{flag}" for point in "AR" for flag in _FLAGS), "FINDING_NEUTRAL", "FINDING_SMALL"]

# From RFC 7693, FIPS 180-4 and FIPS 202.
_HASHES = {
    "blake2s": {"HASH_STATE_WORDS": 10, "HASH_BLOCK_BYTES": 64, "HASH_MARKER": 0, "HASH_LENGTH_BYTES": 0},
    "sha512": {"HASH_STATE_WORDS": 8, "HASH_BLOCK_BYTES": 128, "HASH_MARKER": 0x80, "HASH_LENGTH_BYTES": 16},
    "shake256": {"HASH_STATE_WORDS": 25, "HASH_BLOCK_BYTES": 136, "HASH_MARKER": 0x1F, "HASH_LENGTH_BYTES": 0},
}
_LARGEST = ("lanes", "product_bytes", "pending_bytes")


def _numbers(text: str | None) -> tuple[int, ...] | None:
    plain = text and re.fullmatch(r"\{?(?:(?:0x[0-9a-fA-F]+|[1-9]\d*|0)(?:, |\}?$))+", text)
    return tuple(int(each, 0) for each in re.findall(r"\w+", plain[0])) if plain else None


def _with_implied(names: set[str]) -> set[str]:
    return _EVERY_CPU.union(names, *(_IMPLIED.get(name, ()) for name in names))


def allowed_features(headers: Headers, backend: str) -> set[str]:
    """What both the dispatcher and the public header ask of a CPU, in iced-x86's names without underscores."""
    told = _with_implied(headers.needs.get(backend, set()))
    if backend not in (table := read_table(headers)):
        return told
    start = f"{headers.prefix.upper()}_CPU_"
    asked = [each for each in table[backend].get("features", "0").split(" | ") if each != "0"]
    require(all(re.fullmatch(rf"{start}\w+", each) for each in asked), f"{backend}'s features are no list of names")
    return told & _with_implied({each.removeprefix(start).lower() for each in asked})


def _check_entry(manifest: Manifest, headers: Headers, backend: str, entry: Fields, layout: Layout) -> None:
    wanted = {"name": f'"{backend}"', "lanes": str(layout.lanes), "index": f"{manifest.prefix}_AT_{backend}".upper()}
    for name, value in entry.items():
        kernel = f"{manifest.prefix}_{manifest.families.get('curve')}_{backend}_{name}"
        if f"{kernel}(" in headers.text or re.match(rf"\W*{manifest.prefix}_", value):
            wanted[name] = kernel
        elif name in ("element_bytes", "product_bytes"):
            wanted[name] = str(len(layout.positions) * layout.vector_size)
    for name, value in wanted.items():
        require(entry.get(name) == value, f"the dispatcher's {name} for {backend} must be {value}")


def _check_backend(manifest: Manifest, headers: Headers, backend: str, entry: Fields | None) -> None:
    try:
        layout = manifest.layout(backend, ASSEMBLED[backend].lanes if backend in ASSEMBLED else 1)
        bounds = read_bounds(manifest.backends[backend])
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ProofError(f"the manifest is malformed: {error!r}") from None
    field, limbs = f"{manifest.families.get('field')}_{backend}", len(layout.positions)
    if entry:
        _check_entry(manifest, headers, backend, entry, layout)
    macros = {"lanes": (layout.lanes,), "limbs": (limbs,), "positions": layout.positions}
    for name, values in (macros | {"bounds": bounds.get("element"), "carry_bounds": bounds.get("loose")}).items():
        macro = f"{manifest.prefix}_{field}_{name}".upper()
        require(
            not values or _numbers(headers.macros.get(macro)) == values, f"{macro} is not what the code is proved for"
        )
    element = f"({layout.vector_size}) uint64_t limb[{limbs}][{layout.lanes}];\n}} {manifest.prefix}_{field}_element;"
    require(element in headers.text, f"{manifest.prefix}_{field}_element is not what the code is proved for")


def _check_feature_bits(manifest: Manifest) -> None:
    """A folder from `edlanes generate` has no runtime."""
    if (path := manifest.folder / f"{manifest.prefix}_cpu.h").exists():
        text = without_c_comments(read(path, continued=True))
        values = re.findall(rf"\b{manifest.prefix.upper()}_CPU_(?!H\b)\w+([^,}}]*)", text)
        bits = {found[1] for value in values if (found := re.fullmatch(r" = 1 << ([12]?\d)\s*", value))}
        require(len(bits) == len(values), f"{path.name} does not give each feature a bit of its own")


def _check_domain_macros(headers: Headers, domain: Domain) -> None:
    """An empty text stands for a macro that must be absent."""
    signatures = domain.signatures if isinstance(domain, EdwardsDomain) else None
    wanted = {
        "hash_is_sponge": "1" * (domain.hash == "shake256"),
        "hash_counts": "1" * (domain.hash == "blake2s"),
        "always_has_domain": "1" * bool(signatures and signatures.always_has_domain),
        "domain_label": f"{{{', '.join(map(str, signatures.label))}}}" if signatures else "",
        "curve_name": f'"{domain.name}"' * isinstance(domain, QuarticDomain),
    }
    for name, text in wanted.items():
        macro = f"{headers.prefix}_{name}".upper()
        right = headers.macro(name) == (text or None) and not headers.conditions.get(macro)
        require(right and macro not in headers.decorations, f"{macro} is not what the specification has")


def _check_constants(headers: Headers, table: dict[str, Fields], domain: Domain) -> None:
    """The runtime pads, clamps and sizes its arrays by these."""
    row = domain.row_size
    wanted = {"BYTES": domain.size, "ROW_BYTES": row, "SPLIT_BYTES": 2 * row, "SUM_DIGIT_BITS": 4}
    if domain.hash:
        output = domain.size * (1 if isinstance(domain, QuarticDomain) else 2)
        wanted |= _HASHES[domain.hash] | {"DIGEST_BYTES": 2 * row, "HASH_OUTPUT_BYTES": output}
    if domain.hash and isinstance(domain, EdwardsDomain):
        wanted |= {"CLAMP_LOW_BITS": domain.cofactor.bit_length() - 1, "CLAMP_TOP_BIT": domain.prime.bit_length() - 1}
    for field in _LARGEST:
        sizes = [entry.get(field, "0") for entry in table.values()]
        require(all(re.fullmatch(r"0|[1-9]\d*", each) for each in sizes), f"the dispatcher's {field} is no number")
        wanted[f"MOST_{field.upper()}"] = max(map(int, sizes))
    for name, value in wanted.items():
        constant = f"{headers.prefix.upper()}_{name}"
        given = re.findall(rf"\b{constant}\b(.*)", headers.text)
        require(given == [f" = {value},"] and constant not in headers.macros, f"{constant} must be {value}")


def check_dispatch(manifest: Manifest, headers: Headers) -> None:
    own, table = manifest.prefix.upper(), read_table(headers)
    require(
        table or not re.search(r"_(sha512_blocks|shake256_blocks|blake2s_blocks|open_batch)\(", headers.text),
        "the dispatcher's table is missing",
    )
    for backend in table:
        require(backend in NAMES and backend in manifest.backends, f"the manifest says nothing about {backend}")
    for backend in (name for name in NAMES if name in manifest.backends):
        _check_backend(manifest, headers, backend, table.get(backend))
    _check_feature_bits(manifest)
    if table and (domain := manifest.curve):
        if headers.macro("backends") is None:  # version 0.1 has them in the runtime
            _check_constants(headers, table, domain)
            _check_domain_macros(headers, domain)
        order = tuple(domain.order.to_bytes(domain.size, "little"))
        require(_numbers(headers.macro("order")) == order, f"{own}_ORDER is not the order of B")
        names = _FINDINGS if isinstance(domain, EdwardsDomain) else []
        findings = ",\n".join(f"{own}_{name}" for name in (*names, "FINDINGS"))
        once = headers.text.count(f"{own}_FINDING_") == len(names)
        require(
            once and f"enum {{\n{findings}\n}};" in headers.text, "the findings are not in the order that is proved"
        )
