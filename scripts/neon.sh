#!/usr/bin/env bash
# Builds the SIMD kernels' tests for AArch64 and runs them under qemu-user.
set -euo pipefail
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/env.sh"

out=$root/build/neon
mkdir -p "$out"
cd "$out"
printf '%s\0' "$root"/tests/simd/*_test.cpp "$root/tests/support/main.cpp" |
  xargs -0 -n 1 -P "$(job_count)" aarch64-linux-gnu-g++ -std=c++20 -O2 -Wall -Wextra -Wconversion \
    -Werror -I "$root/include" -I "$root/tests" -c
aarch64-linux-gnu-g++ -static ./*.o -o simd_test
qemu-aarch64 ./simd_test
