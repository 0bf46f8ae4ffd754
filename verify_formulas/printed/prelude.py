"""What may come before the routines. Each helper must be, token for token, the one whose meaning the audit models.

tests/verify_formulas compiles these and holds the models to them.
"""

from .tokens import Tokens, split

_WITHOUT_DOUBLES = (
    "#if defined(_SOFT_FLOAT) || (defined(__x86_64__) && !defined(__SSE2_MATH__)) "
    "|| (defined(__ARM_ARCH) && !defined(__ARM_FP))"
)
HELPERS = {
    "builtin": """#if defined(__GNUC__) && !defined(memcpy)
        #define memcpy __builtin_memcpy
        #endif""",
    "u64": "typedef uint64_t u64;",
    "u128": "__extension__ typedef unsigned __int128 u128;",
    "load": """static inline uint64_t load(const unsigned char *at) {
        uint64_t word; memcpy(&word, at, sizeof word); return word; }""",
    "store": "static inline void store(unsigned char *at, uint64_t word) { memcpy(at, &word, sizeof word); }",
    "load_little": """static inline uint64_t load_little(const unsigned char *at) {
        return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
            (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56; }""",
    "store_little": """static inline void store_little(unsigned char *at, uint64_t word) {
        for (int index = 0; index < 8; index++) at[index] = (unsigned char)(word >> 8 * index); }""",
    "mul32": "static inline uint64_t mul32(uint64_t a, uint64_t b) { return (uint64_t)(uint32_t)a * (uint32_t)b; }",
    "pointer_at": """static inline const unsigned char *pointer_at(const unsigned char *at) {
        const unsigned char *pointer; memcpy(&pointer, at, sizeof pointer); return pointer; }""",
    "reversed": """static inline uint64_t reversed(uint64_t word) {
        word = (word >> 8 & UINT64_C(0x00ff00ff00ff00ff)) | (word & UINT64_C(0x00ff00ff00ff00ff)) << 8;
        word = (word >> 16 & UINT64_C(0x0000ffff0000ffff)) | (word & UINT64_C(0x0000ffff0000ffff)) << 16;
        return word >> 32 | word << 32; }""",
    "opaque": """static inline uint64_t opaque(uint64_t word) {
        #if defined(__GNUC__) || defined(__clang__)
            __asm__("" : "+r"(word)); return word;
        #else
            volatile uint64_t copy = word; return copy;
        #endif
        }""",
    "mask_of": "static inline uint64_t mask_of(uint64_t word) { return opaque(0 - (opaque(word) >> 63)); }",
    "stack_end": """#if defined(__GNUC__) || defined(__clang__)
        __attribute__((noinline)) static uintptr_t stack_end(void) {
            const volatile uintptr_t address = (uintptr_t)__builtin_frame_address(0); return address; }
        #else
        static uintptr_t stack_local(void) { volatile uintptr_t address = (uintptr_t)&address; return address; }
        static uintptr_t (*const volatile stack_end)(void) = stack_local;
        #endif""",
    "stack_lower": "static inline uintptr_t stack_lower(uintptr_t a, uintptr_t b) { return a < b ? a : b; }",
    # Nothing is known of what these give, so it does not matter which a build takes. Neither can trap on a division.
    "real": f"""{_WITHOUT_DOUBLES}
        static inline uint32_t real(uint64_t word) {{ return (uint32_t)word | 1; }}
        #else
        static inline double real(uint64_t word) {{ double value; memcpy(&value, &word, sizeof value); return value; }}
        #endif""",
    "bits": f"""{_WITHOUT_DOUBLES}
        static inline uint64_t bits(uint32_t value) {{ return value; }}
        #else
        static inline uint64_t bits(double value) {{ uint64_t word; memcpy(&word, &value, sizeof word); return word; }}
        #endif""",
}
SYSTEM_HEADERS = ("stddef.h", "string.h")
_SPELLINGS = {name: [token for line in text.split("\n") for token in split(line)] for name, text in HELPERS.items()}


def read_helpers(tokens: Tokens) -> set[str]:
    """The names that the file defines, each after those that it uses."""
    defined: set[str] = set()
    while name := next((name for name, spelling in _SPELLINGS.items() if tokens.accept(*spelling)), None):
        defined.add(name)
        tokens.require(defined >= (HELPERS.keys() & _SPELLINGS[name]), f"{name} uses a helper that is not defined")
    if tokens.next in ("typedef", "__extension__") or tokens.accept("static", "inline"):
        tokens.take()
        raise tokens.error("a helper or a type is not the one that the audit models")
    return defined
