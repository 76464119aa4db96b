"""Reads a formspec as a client would, so that a scene sees what a player would."""

import re


def split(text: str, separator: str) -> list[str]:
    """Splits at each separator that isn't escaped, and leaves the escapes in."""
    parts = [""]
    for token in re.findall(r"\\.|.", text, re.DOTALL):
        if token == separator:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)


def contents(spec: str) -> list[tuple[str, ...]]:
    """Each element that shows something: its type, and then what follows its position and size."""
    found = []
    for element in split(spec, "]")[:-1]:
        kind, _, rest = element.partition("[")
        if re.match("formspec_version|size|container|scroll|style|field_close", kind):
            continue
        parameters = split(rest, ";")[1 if kind in ("label", "checkbox") else 2 :]
        found.append((kind, *(unescape(part) for parameter in parameters for part in split(parameter, ","))))
    return found
