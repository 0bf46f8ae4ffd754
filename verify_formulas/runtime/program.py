"""The program that CBMC is given for one case: the runtime, a harness, and stubs in place of the kernels."""

import re
from collections.abc import Collection, Iterator

from ..errors import require
from ..machine.architectures import ARCHITECTURES
from ..texts.lines import NEW_COMPILER
from ..theorem.items import RULES
from .cases import PUBLIC_KEYS, SIGN_EACH, SIGN_MANY, SMALL_BATCH, Case
from .cbmc import HARNESS, PATH_BY_PATH, prove
from .sources import Runtime, with_includes, with_prefix
from .stubs import stubs, with_small_keys

_AMENDED = ("system", "float")  # headers that a file of the harnesses follows


def _backends(runtime: Runtime, case: Case) -> list[str]:
    """Those of the build that is checked. The first of all hashes lone messages."""
    return list(dict.fromkeys([next(iter(runtime.manifest.backends)), case.backend]))


def _harness(runtime: Runtime, case: Case) -> dict[str, str]:
    """The harnesses' files. That of the case ends with the stubs."""
    paths = HARNESS.glob("*.[ch]")
    texts = {path.name: with_prefix(path.read_text(encoding="utf-8"), runtime.prefix) for path in paths}
    models = "".join(texts[name] for name in with_includes([case.harness.file], texts))
    meanings = re.findall(r"\bmeans_(\w+)", models)
    code = "".join(runtime.texts[name] for name in runtime.files_for(case.entries) if name not in runtime.generated)
    for backend in _backends(runtime, case):
        made = stubs(runtime.manifest, backend, runtime.texts[runtime.table], meanings, code)
        texts[case.harness.file] += "".join(made)
    return texts


def _cuts(case: Case) -> Iterator[tuple[str, str]]:
    """The sizes that become SMALL_BATCH, each after the file that has it."""
    if case.has_small_batch:
        yield "multiply.h", "EDLANES_BATCH"
    if case.has_fixed_keys:
        yield "known.c", "QUEUE"
        yield "verify.c", "CHUNK"
        yield "hash.h", "EDLANES_HASH_CHUNK"


def _runtime(runtime: Runtime, case: Case) -> dict[str, str]:
    texts = {name: runtime.texts[name] for name in runtime.files_for(case.entries)}
    table, kernels = runtime.generated
    texts[table] = with_small_keys(runtime.manifest, texts[table])
    texts[kernels] = re.sub(f"(?m){NEW_COMPILER}$", "", texts[kernels])  # no assembler is needed here
    for architecture in ARCHITECTURES.values():  # nor is the backend's own CPU
        texts[kernels] = texts[kernels].replace(f"_ASSEMBLY) && defined({architecture.macro})", "_ASSEMBLY)")
    for stem, constant in _cuts(case):
        name = f"{runtime.prefix}_{stem}"
        size = rf"(\b{with_prefix(constant, runtime.prefix)} = [^,;}}]*?)\d+(?=,| \}})"
        texts[name], found = re.subn(size, rf"\g<1>{SMALL_BATCH}", texts.get(name, ""))
        require(found, f"{name} does not give a number for {constant}")
    for stem in _AMENDED:
        if (name := f"{runtime.prefix}_{stem}.h") in texts:
            texts[name] += f'\n#include "after_{stem}.h"\n'
    return texts


def _exact_rules() -> int:
    """A bit for each rule that accepts no R but the canonical encoding of S·B - h·A."""
    needs = (set(conditions.split(" & ")) for conditions in RULES.values())
    return sum(1 << index for index, each in enumerate(needs) if each >= {"r_canonical", "neutral"})


def _macros(runtime: Runtime, case: Case) -> Iterator[str]:
    lengths = case.lengths or (0,)
    yield f'BACKEND="{case.backend}"'
    yield f'METHOD="{case.method}"' if case.method else "METHOD=NULL"
    yield f"COUNT={case.items}"
    yield f"LENGTHS={','.join(map(str, lengths))}"
    yield f"LONGEST={max(lengths)}"
    yield f"SCHEME={case.scheme.value}"
    yield f"FAULT={case.fault}"
    yield f"CHANGE={case.change}"
    yield f"DRAWN={int(case.is_drawn)}"
    yield f"FIXED={int(case.has_fixed_keys)}"
    own = runtime.prefix.upper()
    yield "RULE_NAMES=" + ",".join(f"{own}_RULE_{rule.upper().replace('-', '_')}" for rule in RULES)
    yield f"EXACT_RULES={_exact_rules()}"
    yield f"{own}_ASSEMBLY=1"  # whatever platform the folder is for, and the audit runs on
    yield from (f"{own}_NO_{it.upper()}" for it in runtime.manifest.backends if it not in _backends(runtime, case))


def _longest_queue(case: Case) -> int:
    """The longest array whose entries decide a loop's count. CBMC follows such entries one by one, which is slow."""
    if case.has_fixed_keys:
        return 16  # a key set's first capacity
    return 136 if case.harness in (PUBLIC_KEYS, SIGN_MANY, SIGN_EACH) and not case.has_small_batch else 64


def run_case(runtime: Runtime, case: Case, build: Collection[str] = ()) -> None:
    """Raises ProofError unless every property holds. `build` has more options for the preprocessor."""
    own = _runtime(runtime, case)
    files = own | _harness(runtime, case)
    sources = [*(name for name in own if name.endswith(".c")), "system.c", case.harness.file]
    if f"{runtime.prefix}_secret.h" in own:
        sources.append("wipe.c")
    files |= {name: f'#include "heap.h"\n#line 1\n{files[name]}' for name in sources}
    arguments = ["-I.", *build, *(f"-D{macro}" for macro in _macros(runtime, case))]
    arguments += ["--max-field-sensitivity-array-size", str(_longest_queue(case))]
    if case.has_fixed_keys:
        arguments += PATH_BY_PATH
    if case.is_drawn or not case.harness.is_on_secrets:
        arguments.append("--no-sat-preprocessor")  # it pays only where the solver must compare long chains of copies
    prove(files, [*arguments, "--function", case.harness.function, *sources])
