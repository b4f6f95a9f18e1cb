#!/usr/bin/env bash
# What the plugin refuses, and its options. The first argument is the plugin.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/../tool/lib.sh"

generate() { "$TFPROTO_PROTOC" --plugin="protoc-gen-tfproto=$tool" --tfproto_out=. "$@" 2>&1; }

cat >set.proto <<'END'
syntax = "proto2";
package p;
message Set {
  option message_set_wire_format = true;
  extensions 4 to max;
}
message Item {}
extend Set { optional Item item = 2000000000; }
END
said=$(generate set.proto) && fail "a number that a tag cannot hold was taken"
has "$said" 'set.proto: field p.item: '
[[ ! -e set.tfproto.hpp ]] || fail "a header was written all the same"

echo 'syntax = "proto3"; package p; enum E { ZERO = 0; } message M {}' >small.proto
said=$(generate small.proto --tfproto_opt=colour=red) && fail "an unknown option was taken"
has "$said" colour=red

generate small.proto --tfproto_opt=namespace=my::own,using_enum=p.E,index=all.hpp
has "$(cat small.tfproto.hpp)" 'namespace my::own::p {'
has "$(cat small.tfproto.hpp)" 'using enum E;'
has "$(cat all.hpp)" '::my::own::p::basic::M<Storage>'
