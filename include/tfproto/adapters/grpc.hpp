// Lets grpc++ carry any message, and calls and serves the methods that the generator declares.
#pragma once

#include <tfproto/detail/adapters/grpc_streams.hpp>
#include <tfproto/reflect/rpc_method.hpp>

#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/support/method_handler.h>

namespace tfproto::detail::inline TFPROTO_ABI {

constexpr grpc::internal::RpcMethod::RpcType grpc_kind(rpc_kind kind) noexcept {
  using method = grpc::internal::RpcMethod;
  constexpr method::RpcType kinds[] = {method::NORMAL_RPC, method::CLIENT_STREAMING,
                                       method::SERVER_STREAMING, method::BIDI_STREAMING};
  return kinds[static_cast<int>(kind)];
}

template <class Method>
grpc::internal::RpcMethod grpc_method(Method method) {
  return {method.path, grpc_kind(Method::kind)};
}

/// `run(&response)` is a handler. Encoded here, a response that is wrong gives the client the
/// reason.
template <class Response, class Run>
grpc::Status respond(grpc::ByteBuffer* out, const Run& run) {
  Response response{};
  const grpc::Status status = run(&response);
  return status.ok() ? fill_buffer(response, out) : status;
}

/// What gRPC runs for a method. `handler` is a shared pointer.
template <class Request, class Response, rpc_kind Kind, class Handler>
grpc::internal::MethodHandler* new_method_handler(const Handler& handler, grpc::Service* owner) {
  namespace inner = grpc::internal;
  using grpc::ByteBuffer, grpc::ServerContext, grpc::Service;
  if constexpr (Kind == rpc_kind::unary) {
    return new inner::RpcMethodHandler<Service, Request, ByteBuffer>(
        [handler](Service*, ServerContext* context, const Request* request, ByteBuffer* out) {
          return respond<Response>(
              out, [&](Response* response) { return (*handler)(context, request, response); });
        },
        owner);
  } else if constexpr (Kind == rpc_kind::client_streaming) {
    return new inner::ClientStreamingHandler<Service, ByteBuffer, ByteBuffer>(
        [handler](Service*, ServerContext* context, raw_server_reader* raw, ByteBuffer* out) {
          server_reader<Request> stream(raw);
          grpc::ServerReaderInterface<Request>* const given = &stream;
          return respond<Response>(out, [&](Response* response) {
            return stream.fault.or_else((*handler)(context, given, response));
          });
        },
        owner);
  } else if constexpr (Kind == rpc_kind::server_streaming) {
    return new inner::ServerStreamingHandler<Service, Request, ByteBuffer>(
        [handler](Service*, ServerContext* context, const Request* request,
                  raw_server_writer* raw) {
          server_writer<Response> stream(raw);
          grpc::ServerWriterInterface<Response>* const given = &stream;
          return stream.fault.or_else((*handler)(context, request, given));
        },
        owner);
  } else {
    return new inner::BidiStreamingHandler<Service, ByteBuffer, ByteBuffer>(
        [handler](Service*, ServerContext* context, raw_server_both* raw) {
          server_both<Response, Request> stream(raw);
          grpc::ServerReaderWriterInterface<Response, Request>* const given = &stream;
          return stream.fault.or_else((*handler)(context, given));
        },
        owner);
  }
}

}  // namespace tfproto::detail::inline TFPROTO_ABI

/// For a message, or a shared pointer to one. Null is sent as an empty message.
template <class Carried>
  requires tfproto::message<typename tfproto::detail::carried_message<Carried>::type>
class grpc::SerializationTraits<Carried, void> {
 public:
  /// grpc++ ends the program if this fails, so a message that is wrong fails at the other end.
  TFPROTO_ABI_TAG static Status Serialize(const Carried& msg, ByteBuffer* out, bool* own_buffer) {
    *own_buffer = true;
    static_cast<void>(tfproto::detail::fill_buffer(msg, out));
    return {};
  }

  TFPROTO_ABI_TAG static Status Deserialize(ByteBuffer* in, Carried* msg) {
    return tfproto::detail::read_buffer(in, msg);
  }
};

namespace tfproto::inline TFPROTO_ABI {

/// The same method, with each message in a `std::shared_ptr<const T>`.
template <class Request, class Response, rpc_kind Kind>
constexpr rpc_method<std::shared_ptr<const Request>, std::shared_ptr<const Response>, Kind>
grpc_shared(rpc_method<Request, Response, Kind> method) noexcept {
  return {method.path};
}

// These take and return what the methods of protoc's `StubInterface` do, after the channel and the
// method. A message outside a stream may be shared or not.

template <class Request, class Response, detail::carries<Request> In, detail::carries<Response> Out>
grpc::Status grpc_call(grpc::ChannelInterface& channel, rpc_method<Request, Response> method,
                       grpc::ClientContext* context, const In& request, Out* response) {
  grpc::ByteBuffer sent;
  grpc::ByteBuffer received;
  grpc::Status status = detail::fill_buffer(request, &sent);
  if (!status.ok()) return status;
  status = grpc::internal::BlockingUnaryCall(&channel, detail::grpc_method(method), context, sent,
                                             &received);
  return status.ok() ? detail::read_buffer(&received, response) : status;
}

template <class Request, class Response, detail::carries<Response> Out>
std::unique_ptr<grpc::ClientWriterInterface<Request>> grpc_call(
    grpc::ChannelInterface& channel,
    rpc_method<Request, Response, rpc_kind::client_streaming> method, grpc::ClientContext* context,
    Out* response) {
  auto stream = std::make_unique<detail::client_writer<Request, Out>>(context, response);
  stream->raw.reset(grpc::internal::ClientWriterFactory<grpc::ByteBuffer>::Create(
      &channel, detail::grpc_method(method), context, &stream->received));
  return stream;
}

template <class Request, class Response, detail::carries<Request> In>
std::unique_ptr<grpc::ClientReaderInterface<Response>> grpc_call(
    grpc::ChannelInterface& channel,
    rpc_method<Request, Response, rpc_kind::server_streaming> method, grpc::ClientContext* context,
    const In& request) {
  auto stream = std::make_unique<detail::client_reader<Response>>(context);
  grpc::ByteBuffer sent;
  // After a fault, the call is cancelled from its start.
  stream->fault.note(detail::fill_buffer(request, &sent));
  stream->raw.reset(grpc::internal::ClientReaderFactory<grpc::ByteBuffer>::Create(
      &channel, detail::grpc_method(method), context, sent));
  return stream;
}

template <class Request, class Response>
std::unique_ptr<grpc::ClientReaderWriterInterface<Request, Response>> grpc_call(
    grpc::ChannelInterface& channel, rpc_method<Request, Response, rpc_kind::bidi_streaming> method,
    grpc::ClientContext* context) {
  using factory = grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>;
  auto stream = std::make_unique<detail::client_both<Request, Response>>(context);
  stream->raw.reset(factory::Create(&channel, detail::grpc_method(method), context));
  return stream;
}

}  // namespace tfproto::inline TFPROTO_ABI

namespace tfproto {

/// Methods for `grpc::ServerBuilder::RegisterService`, of one service or of several. gRPC answers
/// any other with UNIMPLEMENTED.
class grpc_service : public grpc::Service {
 public:
  /// `handler` is as the method of protoc's blocking service, with a stream given as its interface.
  /// Several threads may call it at once. The method's `path` is not copied.
  template <class Request, class Response, rpc_kind Kind, class Handler>
  TFPROTO_ABI_TAG grpc_service& add(rpc_method<Request, Response, Kind> method, Handler handler) {
    AddMethod(new grpc::internal::RpcServiceMethod(
        method.path, detail::grpc_kind(Kind),
        detail::new_method_handler<Request, Response, Kind>(
            std::make_shared<Handler>(std::move(handler)), this)));
    return *this;
  }
};

}  // namespace tfproto
