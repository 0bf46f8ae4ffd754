"""Reads the dispatcher's table from the headers: each backend's fields, and the kernels that it is given."""

import re

from ..errors import ProofError, require
from .headers import Headers

Fields = dict[str, str]
_FIELDS = r'(?:\s\.\w+ = (?:[\w"|*+() ]+|\{\d+, \d+\}),)+'


def _fields(text: str, headers: Headers) -> Fields:
    pairs = re.findall(r"\.(\w+) = (\{.*?\}|[^,]+),", text)
    require(len(dict(pairs)) == len(pairs), "an entry of the dispatcher's table sets a field twice")
    for word in re.findall(r"\w+", text):
        plain = word not in headers.decorations and headers.macros.get(word, "0").isalnum()
        require(plain, f"an entry of the dispatcher's table hides text in {word}")
    return dict(pairs)


def _from_macros(headers: Headers, listed: str) -> dict[str, Fields]:
    """Version 0.1 has a macro for each entry, with the kernels among its fields."""
    table = {}
    for macro in listed.split():
        text, backend = headers.macros.get(macro, ""), macro.rpartition("_BACKEND_")[2].lower()
        require(re.fullmatch(rf"\{{{_FIELDS} \}},", text), f"{macro} is no plain entry of the dispatcher's table")
        table[backend] = _fields(text, headers)
    return table


def _from_arrays(headers: Headers) -> dict[str, Fields]:
    """One array of entries, and one for each kernel. All must lose the same place when a backend is left out."""
    prefix, own, text = headers.prefix, headers.prefix.upper(), headers.text
    entry = rf"#ifdef {own}_HAS_(\w+)\n\{{({_FIELDS})\n\}},\n#endif\n"
    found = re.findall(rf"\b{prefix}_backends\[\] = \{{\n((?:{entry})*)\{{(?:0|\.name = NULL)\}},?\n\}};", text)
    mentions = len(re.findall(rf"\b{prefix}_backends\b(?!\]\()", text))  # its declaration, and its definition
    require(len(found) == 1 and mentions == 2, f"{prefix}_backends is no plain array of entries")
    table = {name.lower(): _fields(fields, headers) for name, fields in re.findall(entry, found[0][0])}
    require(len(table) == found[0][0].count("#ifdef"), f"{prefix}_backends has a backend twice")
    for name in map(str.upper, table):
        macro = f"{own}_IF_{name}"
        right = (headers.macros.get(macro), headers.conditions.get(macro)) == ("(entry)entry,", f"{own}_HAS_{name}")
        require(right or macro not in text, f"{macro} does not keep the arrays in step")
    places = "".join(rf"{own}_IF_{name.upper()}\((\w+)\)\n" for name in table)
    for kernel in dict.fromkeys(re.findall(rf"\b{prefix}_each_(\w+)", text)):
        arrays = list(re.finditer(rf"\b{prefix}_each_{kernel}\[\]\)\([^()]*\) = \{{\n{places}\}};", text))
        mentions = len(re.findall(rf"\b{prefix}_each_{kernel}\b(?!\[backend->)", text))
        require(len(arrays) == 1 and mentions == 2, f"{prefix}_each_{kernel} does not follow the order of the backends")
        for fields, symbol in zip(table.values(), arrays[0].groups(), strict=True):
            fields[kernel] = symbol
    return table


def _check_calls(headers: Headers) -> None:
    """A function in the headers may only hand its arguments on to the kernel that it is named after."""
    prefix = headers.prefix

    def checked(found: re.Match[str]) -> str:
        name, parameters, body = found.groups()
        arguments = [each for each in re.findall(r"(\w+)(?:,|$)", parameters) if each not in ("backend", "method")]
        call = f"{prefix}_each_{name}[backend->index]({', '.join(arguments)})"
        reports_stack = f"uintptr_t (*const {prefix}_each_{name}[])" in headers.text
        direct = re.escape(f"{prefix}_note_stack(backend->watch, {call});\n" if reports_stack else f"{call};\n")
        case = rf"case \w+:\n{prefix}_call_{name}_\w+\({', '.join(['backend', *arguments])}\);\nbreak;\n"
        by_method = rf"switch \(method\) \{{\n(?:{case})*default:\n(?:{case})+\}}\n"
        require(re.fullmatch(f"{direct}|{by_method}", body), f"{prefix}_call_{name} does more than call its kernel")
        return ""

    function = rf"static inline void {prefix}_call_(\w+)\(([\w *,]*)\) \{{\n([^{{}}]*(?:\{{[^{{}}]*\}}\n)?)\}}\n"
    if left := re.search(r"(?m)^.*(\b(static|inline)\b|\)\s*\{)", re.sub(function, checked, headers.text)):
        raise ProofError(f"`{left[0]}` has no place among declarations")


def read_table(headers: Headers) -> dict[str, Fields]:
    """Empty if the folder has kernels alone, which the user calls by their names."""
    _check_calls(headers)
    if (listed := headers.macro("backends")) is not None:
        return _from_macros(headers, listed)
    return _from_arrays(headers) if re.search(rf"\b{headers.prefix}_backends\b", headers.text) else {}
