#!/usr/bin/env bash
# single_header.sh OUT [BOOST_INCLUDE]: writes the library as one file, to OUT or OUT/tfproto.hpp.
# BOOST_INCLUDE is the folder that holds boost/pfr; by default, the compiler is asked for it.
set -euo pipefail
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/env.sh"

if (($# < 1 || $# > 2)) || [[ $1 == -* ]]; then
  say "Usage: ./dev single-header OUT [BOOST_INCLUDE]"
  exit 2
fi

compilers_pfr() {
  "${CXX:-c++}" -std=c++20 -M -x c++ - <<<'#include <boost/pfr/core.hpp>' 2>/dev/null |
    sed -n 's|^\(.* \)\{0,1\}\([^ ]*\)/boost/pfr/core\.hpp.*|\2|p'
}

boost=${2:-$(compilers_pfr || true)}
if [[ -z $boost ]]; then
  need_build_tools
  boost=$(compilers_pfr) || die "Boost.PFR is missing; give the folder that holds boost/pfr after OUT"
fi
command -v python3 >/dev/null || need_apt python3
exec python3 -B "$root/scripts/single_header.py" "$1" "$boost"
