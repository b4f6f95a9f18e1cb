#!/usr/bin/env bash
# Runs the tests with each supported toolchain.
#   compilers.sh [gcc|clang|newest|headers|microsoft]...
set -euo pipefail
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/env.sh"
export TFPROTO_WERROR=true

test_in() {
  compile "$1" -k 0 meson-test-prereq
  meson test -C "$1" --no-rebuild --print-errorlogs
}

# Debian's simdjson is built for libstdc++, so this one is made from its source.
test_clang() {
  need_apt clang-19 libc++-19-dev libc++abi-19-dev
  need_simdjson_source
  local folder=$build/clang library=$build/clang-simdjson
  mkdir -p "$library"
  [[ -e $library/simdjson.o ]] ||
    clang++-19 -std=c++20 -stdlib=libc++ -O2 -fPIC -w -c "$cache/simdjson/simdjson.cpp" -o "$library/simdjson.o"
  ar rcs "$library/libsimdjson.a" "$library/simdjson.o"
  printf 'Name: simdjson\nDescription: for libc++\nVersion: %s\nCflags: -I%s\nLibs: %s\n' \
    "$(pkg-config --modversion simdjson)" "$cache/simdjson" "$library/libsimdjson.a" >"$library/simdjson.pc"
  CXX=clang++-19 configure "$folder" -Dcpp_args=-stdlib=libc++ -Dcpp_link_args=-stdlib=libc++ \
    "-Dpkg_config_path=$library"
  test_in "$folder"
}

test_newest() {
  need_conda newest gxx_linux-64 libboost-headers simdjson doctest cli11 zlib brotli libprotobuf \
    pkg-config
  local folder=$build/newest prefix=$cache/newest
  CXX=$(echo "$prefix"/bin/*-conda-linux-gnu-g++) PKG_CONFIG=$prefix/bin/pkg-config configure "$folder" \
    "-Dcpp_args=-isystem $prefix/include" "-Dcpp_link_args=-L$prefix/lib -Wl,-rpath,$prefix/lib" \
    "-Dpkg_config_path=$prefix/lib/pkgconfig,$prefix/share/pkgconfig" "-Dcmake_prefix_path=$prefix" \
    "-Dprotoc=$prefix/bin/protoc"
  grep -E '^(C\+\+ compiler for the host|Run-time dependency)' "$folder/configure.log"
  grep '^#define BOOST_LIB_VERSION' "$prefix/include/boost/version.hpp"
  # Some tests start the compiler themselves.
  CPLUS_INCLUDE_PATH=$prefix/include test_in "$folder"
}

test_headers() {
  python3 -B "$root/scripts/headers_alone.py" "$build/headers" g++ -std=c++20 "${strict_flags[@]}" \
    -I "$root/include" -DTFPROTO_WITH_ZLIB -isystem /usr/include/eigen3
}

(($#)) || set -- gcc clang newest headers microsoft
need_test_tools
for name; do
  echo "== $name"
  case $name in
    gcc) "$root/dev" test ;;
    clang | newest | headers) "test_$name" ;;
    microsoft) "$root/tests/microsoft/run.sh" ;;
    *) die "no check $name; there are gcc, clang, newest, headers and microsoft" ;;
  esac
done
