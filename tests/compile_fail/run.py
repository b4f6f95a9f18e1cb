"""Compiles files of mistakes, and wants one short diagnostic for each, and no other.

usage: run.py INCLUDE_FOLDER COMPILER [FLAGS...]

A mistake is a struct with the comment `// member | words`. Its diagnostic has the words, and the
compiler's own lines around it name the struct and the member.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
LONGEST = 22  # lines, without the chain of includes and quoted source
CASE = re.compile(r"^(?:struct|class|union) (\w+)[^/\n]*// (\w+) \| (.+)$", re.M)
QUOTED = re.compile(r" *\d* \|")
INCLUDES = re.compile(r"In file included from| +from |\d+ \w+ generated")
# GCC gives the context of a diagnostic before it, and Clang after it.
CONTEXT = re.compile(r"\S+: (In |At global scope)")
DIAGNOSTIC = re.compile(r"\S+ (?:fatal )?(error|warning): (.*)")


def split(output: str) -> list[list[str]]:
    """Each diagnostic, with its context and its notes."""
    parts: list[list[str]] = []
    for line in output.splitlines():
        if INCLUDES.match(line):
            continue
        starts = CONTEXT.match(line) or DIAGNOSTIC.match(line)
        if not parts or (starts and any(map(DIAGNOSTIC.match, parts[-1]))):
            parts.append([])
        parts[-1].append(line)
    return parts


def fault(parts: list[list[str]], kind: str, member: str, words: str) -> str:
    if len(parts) != 1:
        return f"{len(parts)} diagnostics"
    said = [line for line in parts[0] if not QUOTED.match(line)]
    found = next(filter(None, map(DIAGNOSTIC.match, said)), None)
    if not found or found[1] != kind or words not in found[2]:
        return f"no {kind} that says '{words}'"
    # A deleted function gives its reason as the name of its parameter.
    if member not in "\n".join(parts[0] if words == "deleted" else said):
        return f"{member} is not named"
    return f"{len(said)} lines" if len(said) > LONGEST else ""


def reports_once(command: list[str]) -> bool:
    """Newer releases of GCC warn once for a line of the library, and do not evaluate a constant
    again that has had an error. Clang says that it is GCC 4."""
    major = subprocess.check_output([*command, "-E", "-P", "-xc++", "-"], input=b"__GNUC__")
    return int(major) > 12


def check(source: Path, kind: str, command: list[str]) -> list[str]:
    ran = subprocess.run(
        [*command, "-std=c++20", "-fsyntax-only", str(source)],
        env=os.environ | {"LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=False,
    )
    faults = [] if (ran.returncode == 0) == (kind == "warning") else [f"{source}: wrong status"]
    left = split(ran.stderr)
    cases = CASE.findall(source.read_text("utf-8"))
    assert cases
    if kind == "warning" and len(left) == 1 and reports_once(command):
        cases = cases[:1]
    for struct, member, words in cases:
        named = re.compile(rf"\b{struct}\b")
        own = [p for p in left if any(named.search(x) and not QUOTED.match(x) for x in p)]
        left = [part for part in left if part not in own]
        if not own and struct in ("HoldsItself", "KeepsUnknown") and reports_once(command):
            continue
        if problem := fault(own, kind, member, words):
            faults += [f"FAILED {struct}: {problem}", *(line for part in own for line in part)]
    print(f"{source.name}: {len(cases)} mistakes")
    return faults + [f"UNEXPECTED {line}" for part in left for line in part]


def main(include: str, compiler: list[str]) -> list[str]:
    if "clang" in subprocess.check_output([*compiler, "--version"], text=True):
        compiler = [*compiler, "-ferror-limit=0"]
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    return [
        *check(HERE / "mistakes.cpp", "error", [*compiler, "-I", include, *strict]),
        # As a package's users have it, where compilers drop most warnings.
        *check(HERE / "warnings.cpp", "warning", [*compiler, "-isystem", include, *strict]),
    ]


if __name__ == "__main__":
    sys.exit("\n".join(main(sys.argv[1], sys.argv[2:])) or 0)
