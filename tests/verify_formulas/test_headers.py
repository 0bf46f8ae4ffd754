"""Every fact that a generated header states is checked, and whatever the audit does not know is refused."""

import random
import re
import shutil
from dataclasses import replace

import pytest

from edlanes.verify_formulas.dispatch import check_dispatch
from edlanes.verify_formulas.errors import ProofError
from edlanes.verify_formulas.manifest import read_manifest
from edlanes.verify_formulas.texts.headers import read_headers

from ..gen.bundle.support import made

BUNDLES = {
    "ed25519": ("--backend=avx2", "--backend=portable", "--ops=verify,sign,field", "--method=naf"),
    "kernels": ("--backend=portable64", "--kernels-only"),
    "no fallback": ("--backend=avx2", "--no-fallback"),
    "jq255e": ("--backend=portable", "--curve=jq255e"),
}


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    return {name: made(tmp_path_factory.mktemp(name), "--small", "--prefix=t", *it) for name, it in BUNDLES.items()}


class Copy:
    """The headers of a bundle, to be edited."""

    def __init__(self, bundle, folder):
        shutil.copytree(bundle, folder)
        self.bundle, self.manifest = bundle, read_manifest(folder)

    def original(self, name):
        return (self.bundle / name).read_text()

    def check(self, name, text):
        path = self.manifest.folder / name
        path.write_text(text)
        check_dispatch(self.manifest, read_headers(self.manifest.folder, "t"))

    def check_edit(self, name, pattern, replacement, count=1):
        text, found = re.subn(pattern, replacement, self.original(name), count=count)
        assert found
        self.check(name, text)


@pytest.fixture
def ed25519(bundles, tmp_path):
    return Copy(bundles["ed25519"], tmp_path / "copy")


KERNELS, BACKENDS, PUBLIC = "t_kernels.h", "t_backends.h", "t.h"
BEFORE_TABLES = "(?=extern const uint64_t)"
LANES = "#define T_P25519_AVX2_LANES 4\n"
ENTRY = r"#ifdef T_HAS_\w+\n    \{\n[^#]*#endif\n"
OLDER_TABLE = '#define T_BACKEND_PORTABLE { .name = "portable", .lanes = 1, },\n#define T_BACKENDS T_BACKEND_PORTABLE\n'
HARMFUL = [
    (BACKENDS, r"\.pending_bytes = 1152", ".pending_bytes = 864", "should be `.pending_bytes = 1152,`"),
    (BACKENDS, r" *\.pending_bytes = .*\n", "", "should be `.pending_bytes = "),
    (BACKENDS, r"\.lanes = 4,", r"\g<0> .features = 0,", "features"),
    (BACKENDS, r"\.features = 0", ".features = T_CPU_AVX2", "should be `.features = 0,`"),
    (BACKENDS, r"\.method = T_NAF", ".method = T_HALF", "no valid .method"),
    (BACKENDS, r"\(t_ed25519_avx2_verdicts_naf\)", "(NULL)", r"should be `T_IF_AVX2\(t_ed25519_avx2_verdicts_naf"),
    (BACKENDS, r"\(t_ed25519_avx2_base_multiples\)", "(t_ed25519_portable_base_multiples)", "avx2_base_multiples\\)`"),
    (BACKENDS, rf"({ENTRY})({ENTRY})", r"\2\1", "should be `#ifdef T_HAS_PORTABLE`"),
    (BACKENDS, r"    \{\.name = NULL\},\n", "", "name = NULL"),
    (BACKENDS, r'\{NULL, NULL, "naf"', '{"half", NULL, "naf"', "t_method_names"),
    (BACKENDS, "T_HALF, T_SEPARATE", "T_SEPARATE, T_HALF", "t_method"),
    (BACKENDS, "size_t whole, tail", "size_t tail, whole", "whole, tail"),
    (BACKENDS, "size_t pending_bytes", "uint8_t pending_bytes", "size_t pending_bytes"),
    (BACKENDS, "#define T_HAS_KERNEL_SIGN_PACK 1\n", "", "lacks `#define T_HAS_KERNEL_SIGN_PACK"),
    (BACKENDS, r"\]\((signatures, digests), keys, nonces\)", r"](\1, nonces, keys)", "digests, keys, nonces"),
    (BACKENDS, r"t_note_stack\(backend->watch, (.*)\);", r"\1;", "t_note_stack"),
    (BACKENDS, r"\.index = T_AT_AVX2", ".index = T_AT_PORTABLE", "T_AT_AVX2"),
    (BACKENDS, r"ORDER \{237", "ORDER {239", r"ORDER \{237"),
    (BACKENDS, "COFACTORED_RULES = 232", "COFACTORED_RULES = 233", "COFACTORED_RULES = 232"),
    (BACKENDS, "T_RULES = 7,", "\n#ifdef T_HAS_IFMA\n\\g<0>\n#endif\n", "T_RULES = 7,"),
    (BACKENDS, "HASH_MARKER = 128", r"\g<0> + 1", "HASH_MARKER = 128,"),
    (BACKENDS, "T_TINY = 0", "T_TINY = 1", "T_TINY = 0"),
    (BACKENDS, r"hash_initial\[8\]", "hash_initial[7]", r"hash_initial\[8\]"),
    (BACKENDS, r"#else\n#define \S+", r"\g<0> {0},", "T_IF_PORTABLE"),
    (BACKENDS, r"IF_AVX2\(entry\) entry", "IF_AVX2 (entry) entry", "T_IF_AVX2"),
    (BACKENDS, r"_verdicts_naf\(.*\)", r'\g<0> __asm__("other")', "__asm__"),
    (BACKENDS, BEFORE_TABLES, OLDER_TABLE, "knows of no `#define T_BACKEND_PORTABLE"),
    (BACKENDS, BEFORE_TABLES, "#define T_BYTES 31\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, "#define T_HAS_KERNEL_PROPOSE_SPLITS 1\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, "#undef T_HAS_AVX2\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, "enum { T_OTHER };\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, "static int other(void) {}\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, "#ifdef NDEBUG\n#define t_hash_initial other\n#endif\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, "#pragma redefine_extname t_hash_initial other\n", "knows of no"),
    (BACKENDS, BEFORE_TABLES, '#include "other.h"\n', "may not have `#include"),
    (BACKENDS, BEFORE_TABLES, "#endif\n#ifndef T_BACKENDS_H\n", "outside the header's guard"),
    (KERNELS, "AVX2_BYTES 32", "AVX2_BYTES 17", "AVX2_BYTES 32"),
    (KERNELS, "AVX2_RADIX 29", "AVX2_RADIX 28", "RADIX does not give"),
    (KERNELS, "AVX2_CARRY_BOUNDS {0x", "AVX2_CARRY_BOUNDS {0x1", "AVX2_CARRY_BOUNDS"),
    (KERNELS, LANES, f"#ifdef NDEBUG\n{LANES}#endif\n", "must stand under"),
    (KERNELS, LANES, LANES + LANES.replace("4\n", "8\n"), "knows of no"),
    (KERNELS, r"limb\[9\]\[4\]", "limb[4][9]", r"limb\[9\]\[4\]"),
    (KERNELS, "(?=typedef struct)", "#pragma pack(1)\n", "knows of no"),
    (KERNELS, r"_Alignas\(bytes\)", "", "_Alignas"),
    (KERNELS, "#include <stdint.h>", "typedef unsigned long uint64_t;", "stdint.h"),
    (KERNELS, r" && !defined\(__ILP32__\)", "", "must stand under"),
    (KERNELS, r"defined\(T_ASSEMBLY\) && ", "", "must stand under"),
    (KERNELS, r"\*a, (const t_p25519_avx2_element) \*b", r"*b, \1 *a", "should be out, a, b"),
    (KERNELS, r"avx2_sqr\(t_p25519_avx2", "avx2_sqr(t_p25519_portable", "avx2_sqr"),
    (KERNELS, r" \*/(?=\n.*avx2_to_bytes)", " The output may be an input. */", "not proved with its output in"),
    (PUBLIC, "POINT_BYTES 32", "POINT_BYTES 31", "POINT_BYTES must be 32"),
    (PUBLIC, "SIGNATURE_BYTES 64", "SIGNATURE_BYTES 96", "SIGNATURE_BYTES must be 64"),
    (PUBLIC, r"STACK_KIB \d+", "STACK_KIB 4", "less than a kernel takes"),
    (PUBLIC, "(?=#define T_POINT_BYTES)", "#define T_OTHER_BYTES 1\n", "knows of no T_OTHER_BYTES"),
    ("t_cpu.h", "FMA = 1 << 1", "FMA = 1 << 0", "a bit of its own"),
]


@pytest.mark.parametrize(("name", "pattern", "replacement", "complaint"), HARMFUL, ids=range(len(HARMFUL)))
def test_a_false_or_unknown_statement_is_refused(ed25519, name, pattern, replacement, complaint):
    with pytest.raises(ProofError, match=f"{name}.*{complaint}"):
        ed25519.check_edit(name, pattern, replacement)


@pytest.mark.parametrize(
    ("name", "pattern", "replacement"),
    [
        (BACKENDS, "(?<=;)\n", " /* a note */\r\n\r\n"),
        (BACKENDS, "HASH_MARKER = 128", "HASH_MARKER   =   0x80"),
        (BACKENDS, r"\bverdicts\b", "facts"),
        (BACKENDS, r"(extern const uint64_t.*\n)(extern const uint64_t.*\n)", r"\2\1"),
        (BACKENDS, r"\.features = T_CPU_AVX2", ".features = T_CPU_AVX512F | T_CPU_AVX2"),
        (KERNELS, r", const", ",\n    const"),
    ],
)
def test_the_same_facts_may_be_written_otherwise(ed25519, name, pattern, replacement):
    ed25519.check_edit(name, pattern, replacement, count=0)


def test_the_manifest_cannot_excuse_a_null_kernel_or_another_order(ed25519):
    manifest, headers = ed25519.manifest, read_headers(ed25519.bundle, "t")
    with pytest.raises(ProofError, match="first backend must be portable"):
        check_dispatch(replace(manifest, backends=dict(reversed(manifest.backends.items()))), headers)
    del manifest.backends["avx2"]["exports"]["t_ed25519_avx2_verdicts_naf"]
    with pytest.raises(ProofError, match="avx2 lacks verdicts_naf, which the runtime calls"):
        check_dispatch(manifest, headers)


# What is not a fact: comments, the names of parameters, and the generator's own choices.
FREE = re.compile(r"/\*(?s:.*?)\*/|(?<=\*)[a-z_]+(?=[,)])|_alone = \{.*|CARRY_BOUNDS \{.*")


@pytest.mark.parametrize("name", [KERNELS, BACKENDS])
@pytest.mark.parametrize("bundle", BUNDLES)
def test_no_number_or_name_can_change(bundles, tmp_path, bundle, name):
    copy, rng = Copy(bundles[bundle], tmp_path / "copy"), random.Random(1)
    copy.check(name, text := copy.original(name))
    facts = FREE.sub(lambda found: " " * len(found[0]), text)
    numbers, names = (list(re.finditer(pattern, facts)) for pattern in (r"\b\d\w*", r"\b[A-Za-z_]\w*"))
    for word in (*rng.sample(numbers, 25), *rng.sample(names, 25)):
        others = sorted({each[0] for each in names} - {word[0]})
        new = str(int(word[0], 0) + 1) if word[0][0].isdigit() else rng.choice(others)
        with pytest.raises(ProofError):
            copy.check(name, text[: word.start()] + new + text[word.end() :])
