"""Copies the runtime's wasm, and adds the .lua files under the current folder.

They go in new pages at the end of its memory, where interpreter.c looks for them. Nothing is linked, so no address
moves, and the code is the same in every build.
"""

import codecs
import os
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE_BYTES = 65536
HEADER_BYTES = 8
MEMORY_SECTION, DATA_SECTION, DATA_COUNT_SECTION = 5, 11, 12
ACTIVE_SEGMENT, I32_CONST, END = b"\x00", b"\x41", b"\x0b"


def find_scripts() -> list[Path]:
    scripts = []
    for folder, subfolders, names in os.walk(".", followlinks=True):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        scripts += [Path(folder, name) for name in names if name.endswith(".lua") and not name.startswith(".")]
    return sorted(scripts, key=Path.as_posix)


def pack(scripts: list[Path]) -> bytes:
    """Each script is its path, a zero byte, a 32-bit length and its text. An empty path ends the list."""
    packed = bytearray()
    for path in scripts:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        # Lua skips a first line such as `#!/usr/bin/env lua` only when it reads the file itself.
        if text.startswith(b"#"):
            text = b"-- " + text
        is_for_the_editor = text.startswith(b"---@meta")
        if not is_for_the_editor:
            packed += path.as_posix().encode() + b"\0" + struct.pack("<I", len(text)) + text
    return bytes(packed) + b"\0"


def read_number(data: bytes, start: int) -> tuple[int, int]:
    """Returns the LEB128 number at `start`, and where it ends."""
    number, end = 0, start
    while True:
        byte = data[end]
        number |= (byte & 0x7F) << 7 * (end - start)
        end += 1
        if byte < 0x80:
            return number, end


def write_number(number: int) -> bytes:
    """LEB128 that reads the same whether it is taken as signed or as unsigned."""
    written = bytearray()
    while number >= 0x40:
        written.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(written) + bytes([number])


def read_sections(wasm: bytes) -> Iterator[tuple[int, bytes]]:
    offset = HEADER_BYTES
    while offset < len(wasm):
        size, start = read_number(wasm, offset + 1)
        yield wasm[offset], wasm[start : start + size]
        offset = start + size


def add_to_number(data: bytes, start: int, more: int) -> bytes:
    number, end = read_number(data, start)
    return data[:start] + write_number(number + more) + data[end:]


def embed(wasm: bytes, payload: bytes) -> bytes:
    sections = list(read_sections(wasm))
    # The memory's first size follows the count of memories and a byte of flags.
    size_offset = 2
    pages, _ = read_number(dict(sections)[MEMORY_SECTION], size_offset)
    address = I32_CONST + write_number(pages * PAGE_BYTES) + END
    segment = ACTIVE_SEGMENT + address + write_number(len(payload)) + payload

    result = wasm[:HEADER_BYTES]
    for kind, body in sections:
        if kind == MEMORY_SECTION:
            body = add_to_number(body, size_offset, len(payload) // PAGE_BYTES + 1)
        elif kind == DATA_COUNT_SECTION:
            body = add_to_number(body, 0, 1)
        elif kind == DATA_SECTION:
            body = add_to_number(body, 0, 1) + segment
        result += bytes([kind]) + write_number(len(body)) + body
    return result


if __name__ == "__main__":
    runtime, guest = map(Path, sys.argv[1:])
    if not Path("guest.lua").is_file():
        sys.exit("error: there is no guest.lua")
    guest.write_bytes(embed(runtime.read_bytes(), pack(find_scripts())))
