#!/usr/bin/env bash
# Runs Google's conformance suite on the testee. Arguments go to the runner.
set -euo pipefail
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/env.sh"

runner=$shared/conformance/runner
[[ -e $runner ]] || die "the suite's runner is missing: $runner"
need_build_tools
command -v npm >/dev/null || need_apt npm
need_protobuf

build=$root/build
configure "$build" "-Dprotoc=$cache/protobuf/bin/protoc" \
  "-Dconformance_protos=$(bash "$runner" --protos)"
ninja -C "$build" -j "$(job_count)" tests/conformance/conformance_testee >&2

log=$build/conformance.log
bash "$runner" --enforce_recommended --maximum_edition 2023 --output_dir "$build" "$@" \
  "$build/tests/conformance/conformance_testee" 2>&1 | tee "$log"

# The runner does not count a skipped test as a failure. Only the unstable edition's 4 may be.
skipped=$(sed -n 's/.* successes, \([0-9]*\) skipped.*/\1/p' "$log" | awk '{ n += $1 } END { print n + 0 }')
((skipped <= 4)) || die "$skipped conformance tests were skipped"
