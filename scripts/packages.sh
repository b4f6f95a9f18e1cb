#!/usr/bin/env bash
# packages.sh [NAME...]: builds and runs programs outside the checkout, on each way of depending on
# tfproto. TFPROTO_JOBS limits the compilers that run at once.
set -euo pipefail
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/env.sh"
# shellcheck source=tests/packages/lib.sh
source "$root/tests/packages/lib.sh"

# neighbours [FLAG...]: the single header beside the user's Boost and libprotobuf.
neighbours() {
  local protobuf
  read -ra protobuf < <(pkg-config --cflags --libs protobuf)
  g++ -std=c++20 "${strict[@]}" neighbours.cpp "$@" "${protobuf[@]}" -o neighbours
  ./neighbours || die "neighbours.cpp failed with status $?"
}

check_single_header() {
  PYTHONPATH=$root/scripts quietly python3 -B "$consumers/single_header_test.py"
  "$root/dev" single-header .
  cp "$consumers/main.cpp" "$consumers/neighbours.cpp" .
  g++ -std=c++20 "${strict[@]}" -MD -MF headers main.cpp -o app
  main_job ./app core
  has " tfproto.hpp" headers
  for foreign in /boost/ /tfproto/ simdjson zlib.h; do lacks "$foreign" headers; done

  neighbours -DTFPROTO_WITH_{SIMDJSON,ZLIB,EXTRAS} -lsimdjson
  neighbours -DTFPROTO_FIRST
}

# The header made from the newest Boost, beside the system's; then the other way round.
check_newest_boost() {
  need_apt clang-19
  need_conda boost libboost-headers || die "the newest Boost comes from conda-forge"
  local newest=$cache/boost/include
  cp "$consumers/main.cpp" "$consumers/neighbours.cpp" .
  "$root/dev" single-header tfproto.hpp "$newest"
  clang++-19 -std=c++20 "${strict[@]}" -DTFPROTO_WITH_{SIMDJSON,ZLIB,EXTRAS} -MD -MF headers \
    main.cpp -lsimdjson -lz -o app
  main_job ./app "core json zlib"
  lacks /boost/ headers
  neighbours
  neighbours -DTFPROTO_FIRST
  "$root/dev" single-header tfproto.hpp
  neighbours -isystem "$newest"
  neighbours -isystem "$newest" -DTFPROTO_FIRST
}

# No package passes a flag for large files, so the headers alone stand for them all. The program
# runs on this kernel, because qemu-user would open a large file for it anyway.
check_32_bit() {
  need_apt g++-i686-linux-gnu
  link_headers include boost
  local compile=(i686-linux-gnu-g++ -std=c++20 -O1 "${strict[@]}" -static large_file.cpp -o app)
  cp "$consumers/large_file.cpp" .
  "${compile[@]}" "-I$root/include" -isystem include
  ./app
  "$root/dev" single-header .
  "${compile[@]}"
  ./app
}

check_install() {
  configure_build
  build "$build" tools/generator/protoc-gen-tfproto packaging/{tfproto{,.1,.fish},_tfproto}
  local prefix=$PWD/prefix version
  install_moved "$build" "$prefix"
  export PKG_CONFIG_PATH=$prefix/share/pkgconfig
  "$prefix/bin/tfproto" convert "$graph" | is_graph_json
  version=$(pkg-config --modversion tfproto)
  has ".SS convert" "$prefix/share/man/man1/tfproto.1"
  for script in bash-completion/completions/tfproto fish/vendor_completions.d/tfproto.fish \
    zsh/site-functions/_tfproto; do has "max-depth" "$prefix/share/$script"; done

  consumer cmake_installed
  quietly cmake_setup cmake_installed by-cmake "-DCMAKE_PREFIX_PATH=$prefix"
  build by-cmake app own_schema tool_version
  has " $version" log
  main_job by-cmake/app "core json zlib"
  quietly by-cmake/own_schema
  follows_imports cmake_installed by-cmake imports
  uses_header "$prefix/include/tfproto/tfproto.hpp" by-cmake
  refuses "it needs simdjson" cmake by-cmake -DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON
  sed -i 's/tfproto 0.1 /tfproto 0.0.9 /' cmake_installed/CMakeLists.txt
  refuses "version: $version" cmake by-cmake

  consumer meson_project
  rm -r meson_project/subprojects
  PATH=$prefix/bin:$PATH quietly meson setup by-meson meson_project -Ddebug=false -Down_schema=true
  build by-meson
  main_job by-meson/app "core json zlib"
  follows_imports meson_project by-meson imports/imports
}

# An install of headers only, from the archive, with the PFR of the wrap.
check_dist() {
  snapshot checkout
  stand_in_pfr
  quietly meson setup checkout/build checkout -Dtool=disabled
  quietly meson dist -C checkout/build --no-tests --formats gztar
  tar -xf checkout/build/meson-dist/tfproto-*.tar.gz
  rm -rf checkout
  quietly meson setup everything tfproto-*/
  quietly meson setup headers-only tfproto-*/ -Dtool=disabled --force-fallback-for=boost-pfr
  build headers-only
  has "no work to do" log
  local prefix=$PWD/prefix bundled=include/tfproto/third_party/boost/pfr/detail/core17_generated.hpp
  install_moved headers-only "$prefix"
  rm -rf tfproto-*/
  [[ ! -e $prefix/bin && ! -e $prefix/include/boost ]] || die "more than headers was installed"

  cp "$consumers/main.cpp" .
  export PKG_CONFIG_PATH=$prefix/share/pkgconfig
  # shellcheck disable=SC2046  # The flags are to be split.
  g++ -std=c++20 "${strict[@]}" -MD -MF headers main.cpp $(pkg-config --cflags --libs tfproto-json)
  main_job ./a.out "core json"
  has "$bundled" headers

  consumer cmake_installed
  quietly cmake_setup cmake_installed by-cmake "-DCMAKE_PREFIX_PATH=$prefix"
  build by-cmake
  main_job by-cmake/app "core json zlib"
  uses_header "$bundled" by-cmake
}

check_wrap() {
  snapshot upstream
  stand_in_pfr
  consumer meson_project
  sed -i "s|TFPROTO_URL|file://$PWD/upstream|" meson_project/subprojects/tfproto.wrap

  # As on a machine with neither Boost nor simdjson.
  PKG_CONFIG_LIBDIR=$PWD/nothing CMAKE=false quietly meson setup bare meson_project \
    -Ddebug=false -Dtfproto:zlib=disabled --force-fallback-for=tfproto,boost-pfr
  build bare -v
  has "[2/2]" log
  for flag in -Wconversion -Wshadow -Wundef -Wextra; do lacks "$flag" log; done
  main_job bare/app core
  uses_header subprojects/boost-pfr/include/boost/pfr/detail/core17_generated.hpp bare
  [[ $(meson introspect --installed bare) == "{}" ]] || die "the subproject installs something"

  quietly meson setup full meson_project -Ddebug=false -Down_schema=true \
    --force-fallback-for=tfproto
  build full app own_schema/own_schema
  main_job full/app "core json zlib"
  quietly full/own_schema/own_schema
  follows_imports meson_project full imports/imports

  # tfproto's own wraps. Debian has no simdjson.cpp, so these are only configured.
  touch simdjson.cpp
  stand_in simdjson singleheader /usr/include/simdjson.h simdjson.cpp
  stand_in cli11 include /usr/include/CLI
  stand_in doctest . /usr/include/doctest
  quietly meson setup wrapped upstream --wrap-mode=forcefallback
  for folder in boost-pfr/include simdjson/singleheader cli11/include doctest; do
    has "subprojects/$folder" wrapped/compile_commands.json
  done
}

check_fetch_content() {
  snapshot upstream
  stand_in_pfr
  consumer cmake_fetched
  local url=-DTFPROTO_URL=file://$PWD/upstream

  quietly cmake_setup cmake_fetched full "$url"
  [[ ! -e full/_deps/tfproto_pfr-src ]] || die "PFR was fetched although the system has it"
  build full
  has "[2/2]" log
  main_job full/app "core json zlib"
  build full own_schema
  quietly full/own_schema
  follows_imports cmake_fetched full imports

  # A cross build makes the generator for this machine. Its folder has a space in its name.
  need_apt g++-aarch64-linux-gnu qemu-user make
  cp -R cmake_fetched "other project"
  quietly cmake -G "Unix Makefiles" -S "other project" -B "for arm" "$url" -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_EXE_LINKER_FLAGS=-static \
    "-DCMAKE_FIND_ROOT_PATH=$PWD/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,PACKAGE}=ONLY
  CXX=aarch64-linux-gnu-g++ quietly cmake --build "for arm" --target imports
  [[ $(qemu-aarch64 "for arm/imports") == enum ]] || die "the cross build's program is wrong"

  # As on a machine with no Boost, simdjson or zlib.
  quietly cmake_setup cmake_fetched bare "$url" "-DCMAKE_FIND_ROOT_PATH=$PWD/nothing" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,PACKAGE}=ONLY
  has "there is no tfproto::json" log
  build bare
  main_job bare/app core
  uses_header tfproto_pfr-src/include/boost/pfr/detail/core17_generated.hpp bare

  quietly cmake bare -DOWN_SIMDJSON=ON
  has "-DOWN_SIMDJSON -DTFPROTO_WITH_SIMDJSON" bare/build.ninja
}

checks=(single-header newest-boost 32-bit install dist wrap fetch-content)
(($#)) || set -- "${checks[@]}"
for name in "$@"; do
  [[ " ${checks[*]} " == *" $name "* ]] || die "no check '$name'; there are: ${checks[*]}"
done

need_test_tools
need_apt cmake git python3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GIT_ALLOW_PROTOCOL=file # A wrap without a stand-in must fail, not download.

for name in "$@"; do
  start=$SECONDS
  mkdir -p "$scratch/$name"
  (
    cd "$scratch/$name"
    "check_${name//-/_}"
  )
  say "$name: passed in $((SECONDS - start)) s"
done
