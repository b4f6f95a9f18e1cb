"""Checks that each header includes only its own layer and those above it."""

import re
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"

# The layers, from the top, as docs/architecture.md has them. A folder under detail/ is of the layer
# of its name, or of the one given here.
LAYERS = (
    "core reflect wkt simd wire json text proto.hpp adapters schema dynamic tf io tfproto.hpp"
).split()
LAYER_OF_FOLDER = {"base": "core", "members": "reflect"}
# The insides of a container in core/.
OF_CORE = {"detail/members/oneof_storage.hpp"}
# A folder that may include less than its place allows.
DECLARATIONS = {
    "wkt/": ("reflect/declarations.hpp", "wkt/"),
    "tf/messages": ("reflect/declarations.hpp", "wkt/", "tf/messages"),
    "detail/simd/": ("core/", "detail/base/", "detail/simd/", "simd/"),
}
# Another library, and the headers that may include it.
LIBRARIES = {
    "boost/": ("detail/reflect/aggregate.hpp",),
    "simdjson": ("detail/json/index.hpp",),
    "zlib": ("detail/io/zlib_stream.hpp",),
    "brotli/": ("detail/io/chunks/brotli.hpp",),
    "grpc": ("adapters/grpc.hpp", "detail/adapters/grpc_"),
    "filesystem": ("io/", "detail/io/"),
    "cstdio": ("io/", "detail/io/"),
}


def layer_of(header: str) -> int:
    folder = "core" if header in OF_CORE else header.removeprefix("detail/").split("/")[0]
    return LAYERS.index(LAYER_OF_FOLDER.get(folder, folder))


def faults(header: str, included: str) -> list[str]:
    if not included.startswith("tfproto/"):
        return [
            f"only {' and '.join(owners)} may"
            for library, owners in LIBRARIES.items()
            if included.startswith(library) and not header.startswith(owners)
        ]
    ours = included.removeprefix("tfproto/")
    if layer_of(ours) > layer_of(header):
        return ["it is of a lower layer"]
    if ours in ("json/read.hpp", "detail/json/index.hpp") and header not in (
        "json/read.hpp",
        "proto.hpp",
    ):
        return ["it needs simdjson"]
    return [
        f"{folder} may include only {', '.join(allowed)}"
        for folder, allowed in DECLARATIONS.items()
        if header.startswith(folder) and not ours.startswith(allowed)
    ]


def main() -> int:
    assert faults("core/box.hpp", "tfproto/wire/decode.hpp")
    assert faults("detail/members/access.hpp", "tfproto/detail/wire/decoder.hpp")
    assert faults("proto.hpp", "tfproto/tf/tensor.hpp")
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
