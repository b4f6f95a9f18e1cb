"""Writes tfproto.hpp and all that it includes of tfproto and Boost.PFR as one header.

Usage: single_header.py OUT BOOST_INCLUDE
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from single_header_source import (
    PFR_SETTINGS,
    Conditional,
    Node,
    Source,
    Unresolved,
    directive,
    read_source,
    rename_boost,
)

ROOT = Path(__file__).resolve().parent.parent
OLDEST_BOOST = (1, 81)

# Only compilers other than GCC and Clang include this, which Boost has from 1.84 on.
NAMES_HEADER = "boost/pfr/core_name.hpp"
NO_NAMES = "#error This compiler needs a tfproto.hpp that was made from Boost 1.84 or later."

# What tfproto.hpp leaves out is an extra, unless it needs another library or is wanted by itself.
EXTRAS = "#ifdef TFPROTO_WITH_EXTRAS"
OWN_CONDITION = {
    "tfproto/adapters/eigen.hpp": "#ifdef TFPROTO_WITH_EIGEN",
    "tfproto/adapters/glm.hpp": "#ifdef TFPROTO_WITH_GLM",
    "tfproto/adapters/grpc.hpp": "#ifdef TFPROTO_WITH_GRPC",
    "tfproto/adapters/std.hpp": (
        "#if defined(TFPROTO_WITH_STD_ADAPTERS) || defined(TFPROTO_WITH_EXTRAS)"
    ),
}

# PFR is written to be a system header, and is not free of -Wconversion. And GCC takes the parameter
# of a lambda in any template, such as `a`, to shadow a user's global of that name.
QUIET = """\
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "{}"
#endif"""
LOUD = """\
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif"""


@dataclass(eq=False)
class Scope:
    """The output's top level, or one branch of an #if: its lines, and the headers among them."""

    parent: "Scope | None" = None
    lines: list[str] = field(default_factory=list)
    headers: set[str] = field(default_factory=set)

    def enclosing(self) -> list["Scope"]:
        """The scopes that are compiled whenever this one is."""
        return [self, *(self.parent.enclosing() if self.parent else [])]


class Amalgam:
    """Replaces includes by their files, without knowing which branches a compiler will take.

    A header is left out only where an enclosing scope has it. Otherwise it is written again, behind
    a guard. To keep that rare, the headers in `certain`, which every compiler reaches in the end,
    move in front of the first #if that needs them. That is safe because each compiles alone.
    """

    def __init__(self, library: Path, boost: Path, certain: set[str]) -> None:
        self.folders = {"tfproto": library, "boost": boost}
        self.certain = certain
        self.top = Scope()
        self.sources: dict[str, Source] = {}
        self.open_files: list[str] = []
        self.path_macros: dict[str, tuple[str, Scope]] = {}
        self.include("tfproto/tfproto.hpp", self.top)

        # A user of one file has no other way to include what tfproto.hpp leaves out.
        names = (path.relative_to(library).as_posix() for path in library.glob("tfproto/**/*.hpp"))
        left_out = [n for n in sorted(names) if n not in self.sources and "/detail/" not in n]
        parts: dict[str, list[Node]] = {}
        for name in left_out:
            parts.setdefault(OWN_CONDITION.get(name, EXTRAS), []).append(f"#include <{name}>")
        self.write([Conditional([part]) for part in parts.items()], self.top)

    def fail(self, problem: str) -> Unresolved:
        return Unresolved(f"{problem}\n  in " + "\n  from ".join(reversed(self.open_files)))

    def target(self, argument: str, scope: Scope) -> str | None:
        """The file that `#include argument` names, or None if it is left to the compiler."""
        if argument in self.path_macros:
            argument, defined_in = self.path_macros[argument]
            if defined_in not in scope.enclosing():
                raise self.fail(f"the macro for {argument} is set under another condition")
        if not re.fullmatch(r'<[^<>]+>|"[^"]+"', argument):
            raise self.fail(f"cannot tell which file `#include {argument}` names")
        name = argument[1:-1]
        if name.startswith(("tfproto/", "boost/pfr/")) and ".." not in name:
            return name
        if argument[0] == '"' or name.startswith(("tfproto/", "boost/")):
            raise self.fail(f"{argument} is not a full path into tfproto or Boost.PFR")
        return None

    def include(self, name: str, scope: Scope) -> None:
        if name in self.open_files:
            raise self.fail(f"{name} includes itself")
        if name not in self.sources:
            path = self.folders[name.split("/")[0]] / name
            if not path.is_file():
                if name != NAMES_HEADER or scope is self.top:
                    raise self.fail(f"there is no {path}")
                scope.lines.append(NO_NAMES)
                return
            self.sources[name] = read_source(name, path)
        source = self.sources[name]

        hoisted = False
        if source.once:
            if any(name in outer.headers for outer in scope.enclosing()):
                return
            if name in self.certain and scope is not self.top:
                scope, hoisted = self.top, True
            scope.headers.add(name)

        before, after = [f"// ---- {name}"], []
        if source.once and name not in self.certain:
            guard = "TFPROTO_HAS_" + re.sub(r"\W", "_", name.replace("/", "_DIR_")).upper()
            before += [f"#ifndef {guard}", f"#define {guard}"]
            after.append(f"#endif  // {guard}")
        if name.startswith("boost/") and (hoisted or self.open_files[-1].startswith("tfproto/")):
            before.append(QUIET.format("-Wconversion"))
            after.insert(0, LOUD)

        self.open_files.append(name)
        scope.lines += before
        self.write(source.nodes, scope)
        scope.lines += after
        self.open_files.pop()

    def write(self, nodes: list[Node], scope: Scope) -> None:
        for node in nodes:
            if isinstance(node, Conditional):
                # Held back until the #endif, so that what is hoisted lands before the #if.
                lines = []
                for opening, body in node.branches:
                    branch = Scope(scope, [opening])
                    self.write(body, branch)
                    lines += branch.lines
                scope.lines += [*lines, "#endif"]
                continue
            word, rest = directive(node)
            if word == "include" and (name := self.target(rest, scope)):
                self.include(name, scope)
                continue
            if word in ("define", "undef"):
                macro, _, value = rest.partition(" ")
                self.path_macros.pop(macro, None)
                if re.fullmatch(r'<[^<>]+>|"[^"]+"', value.strip()):
                    self.path_macros[macro] = (value.strip(), scope)
            scope.lines.append(node)


def amalgamate(library: Path, boost: Path) -> Amalgam:
    """The first pass only finds which headers are reached under no condition."""
    return Amalgam(library, boost, Amalgam(library, boost, set()).top.headers)


def boost_release(boost: Path) -> str:
    """PFR's own repository has no boost/version.hpp."""
    path = boost / "boost/version.hpp"
    found = path.is_file() and re.search(r"define BOOST_VERSION (\d+)", path.read_text("utf-8"))
    if not found:
        return "a copy of its own"
    major, minor = int(found[1]) // 100000, int(found[1]) // 100 % 1000
    if (major, minor) < OLDEST_BOOST:
        raise Unresolved(f"{boost} has Boost {major}.{minor}; tfproto needs 1.81 or later")
    return f"Boost {major}.{minor}"


def notice(body: str, boost: Path) -> list[str]:
    version = re.search(r"^  version: '(.+)',$", (ROOT / "meson.build").read_text("utf-8"), re.M)
    copyrights = sorted(set(re.findall(r"^// *(Copyright \(c\) .*?) *$", body, re.M)))
    if not version or not copyrights:
        raise Unresolved("cannot find " + ("PFR's copyright" if version else "tfproto's version"))
    text = (ROOT / "packaging/single_header_notice.txt").read_text("utf-8")
    text = text.format(
        version=version[1], boost=boost_release(boost), pfr_copyrights="\n".join(copyrights)
    )
    return [f"// {line}".rstrip() for line in text.splitlines()]


def main(out: str, boost: Path) -> None:
    amalgam = amalgamate(ROOT / "include", boost)
    body = "\n".join(amalgam.top.lines)
    settings = [
        rename_boost(f"#define {macro} {value}")
        for macro, value in PFR_SETTINGS.items()
        if value is not None
    ]
    guard = ["", "#ifndef TFPROTO_SINGLE_HEADER", "#define TFPROTO_SINGLE_HEADER", ""]
    lines = [*notice(body, boost), *guard, *settings, "", QUIET.format("-Wshadow"), body, LOUD]
    lines.append("#endif  // TFPROTO_SINGLE_HEADER")
    data = ("\n".join(lines) + "\n").encode()

    path = Path(out, "tfproto.hpp") if out.endswith("/") or Path(out).is_dir() else Path(out)
    if (ROOT / "include") in path.resolve().parents:
        raise Unresolved(f"{path} is among the library's own headers")
    path.write_bytes(data)
    print(f"Wrote {path}: {len(data):,} bytes, with {boost / 'boost/pfr'}", file=sys.stderr)
    if NO_NAMES in body:
        print("It is for GCC and Clang. MSVC needs one made from Boost 1.84 on.", file=sys.stderr)


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except (Unresolved, OSError) as problem:
        sys.exit(f"single-header: {problem}")
