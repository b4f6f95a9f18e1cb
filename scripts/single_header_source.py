"""Reads one header for single_header.py: a tree of its conditionals, with Boost.PFR renamed."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# PFR's switches, fixed for C++20; None is undefined. Branches that they rule out are dropped.
PFR_SETTINGS: dict[str, int | None] = {
    "BOOST_PFR_USE_CPP17": 1,
    "BOOST_PFR_USE_CPP26": 0,
    "BOOST_PFR_USE_CPP26_REFLECTION": 0,
    "BOOST_PFR_USE_LOOPHOLE": 0,
    "BOOST_PFR_INTERFACE_UNIT": None,
    "BOOST_USE_MODULES": None,
}

COMMENT_OR_LITERAL = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\])\'', re.S)


class Unresolved(Exception):
    """Something that one file cannot be trusted to reproduce."""


@dataclass
class Conditional:
    """Each branch is its #if, #elif or #else line, and what follows that."""

    branches: list[tuple[str, list["Node"]]]


Node = str | Conditional


@dataclass
class Source:
    """`once` stands for a `#pragma once` or an include guard, which are not among the nodes."""

    nodes: list[Node]
    once: bool


def directive(line: str) -> tuple[str, str]:
    """("include", "<a>") for `#  include <a>  // why`, and ("", "") for a line of code."""
    found = re.match(r"\s*#\s*(\w+)(.*)", line, re.S)
    if not found:
        return "", ""
    rest = re.sub(r"/\*.*?\*/|//.*|\\\n", " ", found[2])
    return found[1], " ".join(rest.split())


def rename_boost(text: str) -> str:
    text = re.sub(r"\bboost(?=::|\s*\{)", "tfproto_boost", text)
    return re.sub(r"\bBOOST_", "TFPROTO_BOOST_", text)


def verdict(opening: str) -> bool | None:
    """Whether a branch is taken, if PFR_SETTINGS alone say so."""
    word, test = directive(opening)
    if word == "else":
        return True
    test = {"ifdef": f"defined({test})", "ifndef": f"!defined({test})"}.get(word, test)
    settings = {rename_boost(macro): value for macro, value in PFR_SETTINGS.items()}
    alternatives = []
    for alternative in test.split("||"):
        terms = []
        for term in alternative.split("&&"):
            found = re.fullmatch(r" ?(!?) ?(?:defined ?\((\w+)\)|(\w+)) ?", term)
            if not found or (found[2] or found[3]) not in settings:
                return None
            value = settings[found[2] or found[3]]
            terms.append((value is not None if found[2] else bool(value)) != bool(found[1]))
        alternatives.append(all(terms))
    return any(alternatives)


def fold(conditional: Conditional) -> list[Node]:
    for opening, body in conditional.branches:
        taken = verdict(opening)
        if taken is None:
            return [conditional]
        if taken:
            return body
    return []


def parse(name: str, lines: list[str]) -> list[Node]:
    top: list[Node] = []
    unclosed: list[Conditional] = []

    def current() -> list[Node]:
        return unclosed[-1].branches[-1][1] if unclosed else top

    for line in lines:
        word, _ = directive(line)
        if word in ("if", "ifdef", "ifndef"):
            unclosed.append(Conditional([(line, [])]))
        elif word in ("elif", "else", "endif") and not unclosed:
            raise Unresolved(f"{name}: #{word} without #if")
        elif word in ("elif", "else"):
            unclosed[-1].branches.append((line, []))
        elif word == "endif":
            nodes = fold(unclosed.pop())
            current().extend(nodes)
        elif word in ("include_next", "import", "embed", "elifdef", "elifndef"):
            raise Unresolved(f"{name}: #{word} is not supported")
        else:
            current().append(line)
    if unclosed:
        raise Unresolved(f"{name}: #if without #endif")
    return top


def without_guard(nodes: list[Node]) -> list[Node] | None:
    """The nodes less their include guard, or None if they have none."""
    code = [n for n in nodes if not isinstance(n, str) or not re.match(r"\s*(//|$)", n)]
    if len(code) != 1 or isinstance(code[0], str) or len(code[0].branches) != 1:
        return None
    opening, body = code[0].branches[0]
    word, macro = directive(opening)
    first = body[0] if body else None
    if word != "ifndef" or not isinstance(first, str) or directive(first) != ("define", macro):
        return None
    at = nodes.index(code[0])
    return nodes[:at] + body[1:] + nodes[at + 1 :]


@cache
def read_source(name: str, path: Path) -> Source:
    text = path.read_text("utf-8")
    if re.search(r'__has_include\s*\(\s*("|<(tfproto|boost)/)', text):
        raise Unresolved(f"{name}: __has_include cannot see into a single header")
    if name.startswith("tfproto/"):
        foreign = re.search(r"\b(boost::(?!pfr\b)|BOOST_(?!PFR_))\w+", text)
        if foreign:
            raise Unresolved(f"{name}: {foreign[0]} is not part of Boost.PFR")
    text = rename_boost(text)
    if re.search(r"\bboost\b(?![/.])", COMMENT_OR_LITERAL.sub(" ", text)):
        raise Unresolved(f"{name}: cannot rename a use of the namespace boost")

    lines = re.split(r"(?<!\\)\n", text.rstrip("\n"))
    kept = [line for line in lines if directive(line) != ("pragma", "once")]
    nodes = parse(name, kept)
    inner = without_guard(nodes)
    return Source(nodes if inner is None else inner, inner is not None or len(kept) < len(lines))
