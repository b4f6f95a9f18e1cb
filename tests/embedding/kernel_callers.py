"""Usage: kernel_callers.py OBJECT

The object is built at -O0 with -mavx2. Fails if a function of tfproto's leads to a kernel, and has
the name that it would have in any other file: the linker could give that file this copy.
"""

import collections
import re
import subprocess
import sys

KERNEL = re.compile(r"_ZN7tfproto6detail4simd.*(4avx2\d|5sse41\d|crc_instruction)")
OURS = re.compile(r"_ZZ?N[KRO]*7tfproto")
SECTION = re.compile(r"RELOCATION RECORDS FOR \[\.text\.(.*)\]")


def lines_of(*command: str) -> list[str]:
    return subprocess.check_output([*command, sys.argv[1]], text=True).splitlines()


callers: dict[str, set[str]] = collections.defaultdict(set)
caller = ""
for line in lines_of("env", "LC_ALL=C", "objdump", "--reloc"):
    if line.startswith("RELOCATION"):
        caller = match[1] if (match := SECTION.match(line)) else ""
    elif caller and "R_X86_64" in line:
        callers[re.split("[-+]", line.split()[-1])[0]].add(caller)

reached = {name for name in callers if KERNEL.match(name.replace("B4avx2", ""))}
pending = list(reached)
while pending:
    new = callers[pending.pop()] - reached
    reached |= new
    pending += new

shared = {line.split()[-1] for line in lines_of("nm") if " W " in line}
unmarked = sorted(name for name in reached & shared if OURS.match(name) and "avx2" not in name)
if len(unmarked) != 1 or "unmarked_caller" not in unmarked[0]:
    sys.exit("\n".join(["Only unmarked_caller should lack TFPROTO_PER_ISA. These do:", *unmarked]))
