"""Copies a compile database, with one command for each source and form of the codec.

clang-tidy would otherwise check a file once for each program that it is built into.
"""

import json
import sys

first: dict[tuple[str, bool], object] = {}
for entry in json.load(sys.stdin):
    first.setdefault((entry["file"], "-DTFPROTO_COMPACT=1" in entry["command"]), entry)
json.dump(list(first.values()), sys.stdout)
