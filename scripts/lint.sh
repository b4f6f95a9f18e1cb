#!/usr/bin/env bash
# Runs every linter over the repository. With --fix, it only reformats.
set -euo pipefail
# shellcheck source=scripts/env.sh
source "$(dirname "$0")/env.sh"
cd "$root"

need_test_tools
need_apt clang-format-19 clang-tidy-19 shellcheck git
need_conda lint ruff mypy
PATH=$cache/lint/bin:$PATH

list() { git ls-files --cached --others --exclude-standard "$@"; }
mapfile -t sources < <(list '*.hpp' '*.cpp' '*.inl')
mapfile -t shell_scripts < <(list '*.sh' dev .ci/run)
mapfile -t python_scripts < <(list '*.py')

if [[ ${1:-} == --fix ]]; then
  clang-format-19 -i "${sources[@]}"
  ruff format --no-cache --line-length 100 "${python_scripts[@]}"
  exit
fi

clang-format-19 --dry-run --Werror "${sources[@]}"
shellcheck --external-sources "${shell_scripts[@]}"
ruff check --no-cache --line-length 100 --select E,F,W,I,B,UP "${python_scripts[@]}"
mypy --strict --ignore-missing-imports --cache-dir=/dev/null "${python_scripts[@]}"

# clang-tidy needs the headers that the build generates.
configure build
mapfile -t generated < <(ninja -C build -t targets all | sed -n 's/^\(.*\.tfproto\.hpp\): .*/\1/p')
ninja -C build -j "$(job_count)" "${generated[@]}" >&2
folders=$("$root/scripts/bench.sh" --configure)
status=0
while read -r folder; do
  mkdir -p "$folder/lint"
  python3 scripts/first_commands.py <"$folder/compile_commands.json" >"$folder/lint/compile_commands.json"
  run-clang-tidy-19 -quiet -j "$(job_count)" -p "$folder/lint" -extra-arg=-Wno-error \
    '/(bench|examples|tests|tools)/.*\.cpp$' || status=1
done <<<"build"$'\n'"$folders"
exit $status
