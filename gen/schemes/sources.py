"""The files of runtime/ that the operations of more than one scheme need."""

from ..descriptions.scheme import Operation


def files(folder: str, names: str) -> tuple[str, ...]:
    """For example, files("host", "cpu.c cpu.h") gives host/edlanes_cpu.c and host/edlanes_cpu.h."""
    return tuple(f"{folder}/edlanes_{name}" for name in names.split())


CPU = files("host", "compiler.h cpu.c cpu.h")  # even a bundle of bare kernels has these
HOST = files("host", "dispatch.c dispatch.h buffers.h")
HASH = HOST + files("hash", "hash.c hash.h padding.c padding.h")
ITEMS = HASH + files("hash", "items.c items.h")
WIPE = HOST + files("host", "float.h") + files("secrets", "wipe.c secret.h")
MULTIPLY = WIPE + files("secrets", "multiply.c multiply.h")
KEYS = MULTIPLY + HASH + files("secrets", "keys.c")
SIGN = KEYS + files("secrets", "messages.c sign.c sign.h signer.c")
SIGN_VARIANT = files("secrets", "sign_variant.c")

FIELD = Operation("the field kernels", ("field",))
DSM = Operation("s*B - h*A on encoded points", ("multiply-{dsm}",), HOST + files("points", "dsm.c"))
