// A service's method, as the generator declares it. adapters/grpc.hpp calls and serves one.
#pragma once

#include <cstdint>

namespace tfproto {

/// Which ends of a call send any number of messages.
enum class rpc_kind : std::uint8_t { unary, client_streaming, server_streaming, bidi_streaming };

template <class Request, class Response, rpc_kind Kind = rpc_kind::unary>
struct rpc_method {
  using request_type = Request;
  using response_type = Response;
  static constexpr rpc_kind kind = Kind;

  /// Such as "/game.Lobby/Join".
  const char* path;
};

}  // namespace tfproto
