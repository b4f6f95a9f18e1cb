#!/usr/bin/env bash
# tfproto manual and tfproto completions, as the programs that read them do.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/lib.sh"

# Every command and flag of --help is in each of them.
tfproto manual | sed 's/\\-/-/g' >page
for shell in bash zsh fish; do tfproto completions $shell | sed 's/ -l / --/' >"$shell.txt"; done
commands=$(tfproto --help | sed -n '/^subcommands:/I,/^$/s/^  \([a-z]\+\) .*/\1/p')
has "$commands" convert
for command in $commands; do
  for flag in "$command" $(tfproto "$command" --help | grep -o -- ' --[a-z0-9-]*' | sort -u); do
    for file in page {bash,zsh,fish}.txt; do grep -qe "$flag" "$file" || fail "$file lacks $flag"; done
  done
done
refuses 2 'ksh' completions ksh

# shellcheck source=/dev/null
source bash.txt
offered() {
  COMP_WORDS=(tfproto "$@") COMP_CWORD=$#
  _tfproto || true
  echo "${COMPREPLY[*]}"
}
same "$(offered con)" convert
same "$(offered convert model.pb --pr)" '--proto --pretty --print-defaults'
same "$(offered convert model.pb --to '')" 'binary json text'
same "$(offered tensors --to s)" safetensors
same "$(offered convert --to =)" 'binary json text'
same "$(offered convert --to = t)" text
has "$(grep -A 2 -m 1 '^Limits:' page)" --max-depth
has "$(sed -n '/^.SS diff/,/^.SS/p' page | grep -A 1 -m 2 '^.TP' | tail -1)" '\fIB\fR'
has "$(grep -m 1 -e --select fish.txt)" ' -x '
has "$(grep -m 1 -e --replace fish.txt)" ' -r '
same "$(offered completions z)" zsh
same "$(offered convert mod)" ''

if command -v mandoc >/dev/null; then
  same "$(tfproto manual | mandoc -T lint -W error)" ''
  has "$(tfproto manual | mandoc -T ascii | sed 's/.\x08//g')" "--omit 'node.attr.*.tensor.tensor_content'"
fi
if command -v fish >/dev/null; then
  tfproto completions fish >tfproto.fish
  same "$(fish -N -c 'source tfproto.fish; complete -C "tfproto convert x --to t"' | cut -f 1)" text
fi
if command -v zsh >/dev/null; then
  tfproto completions zsh >_tfproto
  # shellcheck disable=SC2016  # for zsh
  zsh -f -c '_arguments() { print -l -- "$@" }; words=(tfproto convert ""); CURRENT=3; . ./_tfproto' >specs
  has "$(cat specs)" "--to=[The output's format (json)]:binary|json|text:(binary json text)"
fi
