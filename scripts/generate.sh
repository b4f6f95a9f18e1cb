#!/usr/bin/env bash
# Writes the built-in messages' headers.
#   generate.sh PROTOC PLUGIN CLANG_FORMAT OUT    OUT is an include folder
set -euo pipefail
protoc=$1 plugin=$2 clang_format=$3 out=$4
root=$(cd "$(dirname "$0")/.." && pwd)
schema=$root/schema/tensorflow.binpb

generate() { "$protoc" --plugin="protoc-gen-tfproto=$plugin" --tfproto_out="$out" "$@"; }

# tensorflow/core/framework/graph.proto comes first: the index takes its namespace.
mapfile -t files < <(
  echo tensorflow/core/framework/graph.proto
  "$protoc" --decode=google.protobuf.FileDescriptorSet google/protobuf/descriptor.proto <"$schema" |
    sed -n 's/^  name: "\(.*\)"$/\1/p' | grep -vx tensorflow/core/framework/graph.proto
)
well_known=(any api descriptor duration empty field_mask source_context struct timestamp type wrappers)
well_known=("${well_known[@]/#/google/protobuf/}")

rm -rf "$out/tfproto/tf/messages" "$out/tfproto/wkt"
mkdir -p "$out"
generate --descriptor_set_in="$schema" --tfproto_opt=index=tfproto/tf/messages.hpp "${files[@]}"
generate "${well_known[@]/%/.proto}"
find "$out/tfproto/tf/messages" "$out/tfproto/tf/messages.hpp" "$out/tfproto/wkt" -name '*.hpp' \
  -exec "$clang_format" --style="file:$root/.clang-format" -i {} +
