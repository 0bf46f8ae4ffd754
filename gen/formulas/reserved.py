"""The words that cannot name a member of a struct in a header."""

# The keywords of C23, C++23 and GNU C, and the macros in lower case that compilers and C's headers define.
_RESERVED = (
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum errno explicit export extern false float for friend "
    "goto i386 if imaginary inline int linux long mips mutable namespace new noexcept noreturn not not_eq nullptr "
    "operator or or_eq private protected public register reinterpret_cast requires restrict return short signed "
    "sizeof sparc static static_assert static_cast stderr stdin stdout struct sun switch template this thread_local "
    "throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using virtual void volatile "
    "wchar_t while xor xor_eq"
)


def member_name(field: str) -> str:
    """A header has a point's fields in lower case. One that C or C++ has a use for gains an underscore."""
    return f"{field}_" if field.lower() in _RESERVED.split() else field
