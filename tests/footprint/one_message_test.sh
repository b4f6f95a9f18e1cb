#!/usr/bin/env bash
# A program that uses one message holds the code of no other, and no static initialiser. The first
# argument is one_message.cpp, built without optimisation so that nothing was dropped.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/../tool/lib.sh"

"$tool"
nm --demangle "$tool" >symbols
same "$(grep -oE 'tfproto::[a-z:]*basic::[A-Za-z_0-9]+' symbols | sort -u)" tfproto::tf::basic::VersionDef
same "$(grep -c _GLOBAL__sub_I symbols || true)" 0
