"""Checks that each header includes only its own layer and those above it."""

import re
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"

# The layers, from the top, as docs/architecture.md has them.
LAYERS = ["core", "reflect", "wkt", "simd", "wire", "json", "text", "tf", "io", "tfproto.hpp"]
# A folder that may include less than its place allows.
DECLARATIONS = {
    "wkt/": ("reflect/declarations.hpp", "wkt/"),
    "tf/messages": ("reflect/declarations.hpp", "core/type_list.hpp", "wkt/", "tf/messages"),
    "simd/": ("core/", "simd/"),
}
# Another library, and the headers that may include it.
LIBRARIES = {
    "boost/": "reflect/members.hpp",
    "simdjson": "json/parser.hpp",
    "zlib": "io/zlib_stream.hpp",
    "filesystem": "io/",
    "cstdio": "io/",
}


def faults(header: str, included: str) -> list[str]:
    if not included.startswith("tfproto/"):
        return [
            f"only {owner} may"
            for library, owner in LIBRARIES.items()
            if included.startswith(library) and not header.startswith(owner)
        ]
    ours = included.removeprefix("tfproto/")
    if LAYERS.index(ours.split("/")[0]) > LAYERS.index(header.split("/")[0]):
        return ["it is of a lower layer"]
    if ours in ("json/read.hpp", "json/parser.hpp") and header not in (
        "json/read.hpp",
        "tfproto.hpp",
    ):
        return ["it needs simdjson"]
    return [
        f"{folder} may include only {', '.join(allowed)}"
        for folder, allowed in DECLARATIONS.items()
        if header.startswith(folder) and not ours.startswith(allowed)
    ]


def main() -> int:
    assert faults("core/box.hpp", "tfproto/wire/decode.hpp")
    assert faults("tf/graph.hpp", "simdjson.h")
    paths = [path for path in (INCLUDE / "tfproto").rglob("*") if path.is_file()]
    assert paths
    found = [
        f"{header} includes {included}, but {fault}"
        for path in sorted(paths)
        for header in [path.relative_to(INCLUDE / "tfproto").as_posix()]
        for included in re.findall(r'^#\s*include [<"](.+)[>"]', path.read_text("utf-8"), re.M)
        for fault in faults(header, included)
    ]
    print("\n".join(found) or f"{len(paths)} headers keep to their layers")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
