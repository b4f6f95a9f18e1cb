#!/usr/bin/env bash
# old_cpu_test.sh PROGRAM: runs old_cpu.cpp on emulated CPUs of three generations.
set -euo pipefail
program=$1
command -v qemu-x86_64 >/dev/null || exit 77

for pair in core2duo:portable Nehalem:sse4.1 SandyBridge:sse4.1 Haswell:avx2; do
  backend=$(qemu-x86_64 -cpu "${pair%:*}" "$program" 2>/dev/null)
  echo "${pair%:*}: $backend"
  [[ $backend == "${pair#*:}" ]]
done

# The other file's code is there, and the emulator does refuse it.
qemu-x86_64 -cpu Haswell "$program" wide >/dev/null 2>&1
status=0
(ulimit -c 0 && qemu-x86_64 -cpu Nehalem "$program" wide) >/dev/null 2>&1 || status=$?
((status == 128 + 4))
