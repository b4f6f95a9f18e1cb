#!/usr/bin/env bash
# old_cpu_test.sh PROGRAM WIDEST_BACKEND: runs old_cpu.cpp on emulated CPUs of several generations.
set -euo pipefail
program=$1
command -v qemu-x86_64 >/dev/null || exit 77

cpus=(Nehalem:sse4.1 SandyBridge:sse4.1 "Haswell:$2")
# Some toolchains' own start-up code asks for more than a Core 2 has.
[[ $(qemu-x86_64 -cpu core2duo "$program" 2>&1) == *'ISA level is lower'* ]] || cpus+=(core2duo:portable)

for pair in "${cpus[@]}"; do
  backend=$(qemu-x86_64 -cpu "${pair%:*}" "$program" 2>/dev/null)
  echo "${pair%:*}: $backend"
  [[ $backend == "${pair#*:}" ]]
done

# The other file's code is there, and the emulator does refuse it.
qemu-x86_64 -cpu Haswell "$program" wide >/dev/null 2>&1
status=0
(ulimit -c 0 && qemu-x86_64 -cpu Nehalem "$program" wide) >/dev/null 2>&1 || status=$?
((status == 128 + 4))
