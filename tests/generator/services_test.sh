#!/usr/bin/env bash
# Services, and where the plugin puts them when it runs by itself. The arguments are the plugin and
# the compiler's command.
# shellcheck source=tests/tool/lib.sh
source "$(dirname "$0")/../tool/lib.sh"

compiles() { "${compiler[@]}" -std=c++20 -fsyntax-only -I"$source_dir/include" -Iout -x c++ -; }
compiler=("${@:2}")
echo 'syntax = "proto2"; package game; message Reply { extensions 5; }' >reply.proto
cat >lobby.proto <<'END'
syntax = "proto2";
package game;
import "reply.proto";
message Join {}
service Lobby { rpc Lobby(Join) returns (stream Reply); }
END

# A program that makes no calls keeps the service's name, and needs no header for its messages.
"$tool" --tfproto_out=out lobby.proto
compiles <<'END'
#include <lobby.tfproto.hpp>
namespace game { class Lobby { Join last; }; }
END

# The headers of TensorFlow Serving's files go among the library's, and have the usual names too.
status=tensorflow_serving/apis/status
mkdir -p "${status%/*}"
cat >$status.proto <<'END'
syntax = "proto2";
package tensorflow.serving;
import "reply.proto";
message Ask { extend game.Reply { optional bool all = 5; } }
service Ask_all { rpc Get(stream Ask) returns (Ask); }
END
"$tool" --tfproto_out=out -I. --dependency_out=rule $status.proto reply.proto
same "$(head -1 rule)" "out/$status.tfproto.hpp: \\"
compiles <<END
#include <lobby.tfproto.rpc.hpp>
#include <$status.tfproto.hpp>
#include <$status.tfproto.rpc.hpp>
static_assert(std::string_view(game::Lobby::Lobby_.path) == "/game.Lobby/Lobby");
static_assert(game::Lobby::Lobby_.kind == tfproto::rpc_kind::server_streaming);
static_assert(std::is_same_v<decltype(game::view::Lobby::Lobby_)::response_type, game::view::Reply>);
static_assert(tfproto::tf::serving::Ask_all_::Get.kind == tfproto::rpc_kind::client_streaming);
END
