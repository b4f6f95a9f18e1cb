"""Extracts the manual's samples, and runs them.

usage: samples.py extract OUT.cc DEPFILE    every C++ block, as one program
       samples.py cpp PROGRAM               runs each of them
       samples.py sh TOOL                   runs the `tfproto ...` lines of every sh block

A C++ block cannot opt out. It may assume preludes/common.hpp, and is one of:

- statements, which become the body of a function of their own;
- declarations, if the line above the block is `<!-- global -->`. They go in the global namespace,
  which all pages share;
- a program, if its last function is `int main()`.

Its `#include` lines are moved to the top. If there is a preludes/PAGE.hpp, the statements of
PAGE.md also see the members of its `struct PAGE_page`, made anew for each block. PAGE is in lower
case there, with `_` for `-`.

A sample shows a result with `assert`, or in the next block, below `<!-- output -->`: that block is
all that it prints. `<!-- output, exit 1 -->` also gives an exit status other than 0.

Each block runs in a new folder, which holds a copy of files/ and of what DATA names.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, Block, all_pages, blocks_of

HERE = Path(__file__).resolve().parent
CPP = {"cpp", "c++", "cxx", "cc", "hpp", "c", "h"}
SHELL = {"sh", "bash", "shell"}
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
OUTPUT = re.compile(r"output(?:, exit (\d+))?")

# The name that the samples use, and the file or folder in tests/data.
DATA = {
    "model.pb": "small_graph.pb",
    "my_model": "models/linear",
    "run/model.ckpt-1000.index": "models/linear/variables/variables.index",
    "run/model.ckpt-1000.data-00000-of-00001": (
        "models/linear/variables/variables.data-00000-of-00001"
    ),
}

MAIN = """
int main(int argc, char** argv) {
  for (const auto& [place, run] : samples) {
    if (argc == 2 && place == argv[1]) return run();
  }
  return 127;
}
"""


def prelude_of(page: Path) -> Path:
    return HERE / "preludes" / (page.stem.lower().replace("-", "_") + ".hpp")


def translate(block: Block, name: str) -> str:
    """The block as C++. Unless it is global, `name::main()` runs it."""
    code = f'#line {block.line} "{block.page.as_posix()}"\n' + INCLUDE.sub("", block.text)
    if block.mark == "global":
        return code
    if re.search(r"^int main\(\)", code, re.MULTILINE):
        # Only the real main may end without a return.
        body, _, rest = code.rpartition("}")
        return f"namespace {name} {{\n{body}return 0; }}{rest}}}\n"
    prelude = prelude_of(block.page)
    base = f" : {prelude.stem}_page" if prelude.exists() else ""
    return (
        f"struct {name}{base} {{\n"
        f"static int main() {{ return {name}().run_sample(), 0; }}\n"
        f"void run_sample() {{\n{code}}}\n}};\n"
    )


def extract(out: Path, depfile: Path) -> None:
    includes = [f'#include "{(HERE / "preludes/common.hpp").as_posix()}"']
    parts, table = [], []
    for page in all_pages():
        if prelude_of(page).exists():
            parts.append(f'#include "{prelude_of(page).as_posix()}"\n')
        for block in blocks_of(page):
            if block.language not in CPP:
                continue
            name = f"sample_{len(parts)}"
            includes += INCLUDE.findall(block.text)
            parts.append(translate(block, name))
            if block.mark != "global":
                table.append(f'{{"{block.place}", &{name}::main}},\n')
    source = "\n".join([*dict.fromkeys(includes), *parts])
    source += "constexpr std::pair<std::string_view, int (*)()> samples[] = {\n"
    source += "".join(table) + "};\n" + MAIN
    # Compiling is slow, so an edit that moves no sample leaves the file alone.
    if not out.exists() or out.read_text(encoding="utf-8") != source:
        out.write_text(source, encoding="utf-8")

    # A folder changes when a file is added to it.
    inputs = [*all_pages(), ROOT / "docs", HERE / "preludes", HERE / "pages.py"]
    target, *needs = (path.as_posix().replace(" ", "\\ ") for path in [out, *inputs])
    depfile.write_text(f"{target}: {' '.join(needs)}\n", encoding="utf-8")


def command_for(block: Block, kind: str, program: Path) -> list[str]:
    """Empty if the block has nothing of this kind to run."""
    if kind == "cpp":
        runs = block.language in CPP and block.mark != "global"
        return [str(program), block.place] if runs else []
    lines = block.text.replace("\\\n", "").splitlines() if block.language in SHELL else []
    script = "\n".join(line for line in lines if line.startswith("tfproto "))
    return ["bash", "-e", "-o", "pipefail", "-c", script] if script else []


def problem_of(command: list[str], program: Path, following: Block | None) -> str:
    """Runs one sample. Empty if it does what the manual says."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(HERE / "files", Path(scratch) / "files"))
        for name, origin in DATA.items():
            source = ROOT / "tests/data" / origin
            (folder / name).parent.mkdir(exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / name)
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    shown = OUTPUT.fullmatch(following.mark) if following else None
    if done.returncode != (int(shown[1] or 0) if shown else 0):
        return f"exit status {done.returncode}\n{done.stderr}"
    if following and shown and done.stdout.rstrip() != following.text.rstrip():
        return f"it printed\n{done.stdout}\nand the manual shows\n{following.text}"
    return ""


def run(kind: str, program: Path) -> int:
    ran = failed = 0
    for page in all_pages():
        blocks = blocks_of(page)
        for i, block in enumerate(blocks):
            if command := command_for(block, kind, program):
                ran += 1
                following = blocks[i + 1] if i + 1 < len(blocks) else None
                if problem := problem_of(command, program, following):
                    failed += 1
                    print(f"{block.place}: {problem}")
    print(f"{ran} samples, {failed} failed")
    return 1 if failed or not ran else 0


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["extract", out_path, depfile_path]:
            extract(Path(out_path), Path(depfile_path))
        case [("cpp" | "sh") as sample_kind, program_path]:
            sys.exit(run(sample_kind, Path(program_path).resolve()))
        case _:
            sys.exit(__doc__)
