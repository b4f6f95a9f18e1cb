// Moves messages into gRPC's buffers, and out of them.
#pragma once

#include <tfproto/wire/decode.hpp>
#include <tfproto/wire/pieces.hpp>

#include <grpcpp/grpcpp.h>

#include <memory>

namespace tfproto::detail::inline TFPROTO_ABI {

/// The message of what is carried, which is that message or a shared pointer to it.
template <class Carried>
struct carried_message : std::type_identity<Carried> {};
template <class T>
struct carried_message<std::shared_ptr<T>> : std::remove_const<T> {};

/// Both are the same message, each in either form.
template <class Given, class Declared>
concept carries =
    std::same_as<typename carried_message<Given>::type, typename carried_message<Declared>::type>;

/// gRPC has this code for a message that cannot be read or written.
inline grpc::Status grpc_status(const error& reason) {
  return {grpc::StatusCode::INTERNAL, reason.message()};
}

/// A slice that points at `bytes`, and holds `owner` until gRPC is done with it.
inline grpc::Slice lent_slice(std::string_view bytes, std::shared_ptr<const void> owner) {
  using holder = std::shared_ptr<const void>;
  return {const_cast<char*>(bytes.data()), bytes.size(),
          [](void* held) { delete static_cast<holder*>(held); }, new holder(std::move(owner))};
}

/// grpc++ ends the program if it has nothing to send. So a message that cannot be encoded leaves a
/// tag that no reader accepts.
inline grpc::Status spoil_buffer(const error& reason, grpc::ByteBuffer* out) {
  const grpc::Slice broken("\x07", 1);
  grpc::ByteBuffer(&broken, 1).Swap(out);
  return grpc_status(reason);
}

/// gRPC may send a message after the call that took it has returned, so it is encoded at once.
template <message T>
grpc::Status fill_buffer(const T& msg, grpc::ByteBuffer* out) {
  const auto bytes = std::make_shared<std::string>();
  if (const auto size = encode_to(msg, *bytes); !size) return spoil_buffer(size.error(), out);
  const grpc::Slice slice = lent_slice(*bytes, bytes);
  grpc::ByteBuffer(&slice, 1).Swap(out);
  return {};
}

/// A shared message lives as long as gRPC needs it, so its long strings and tensors are not copied.
template <class T>
grpc::Status fill_buffer(const std::shared_ptr<T>& msg, grpc::ByteBuffer* out) {
  const auto held = std::make_shared<std::pair<std::shared_ptr<const T>, encoded_pieces>>();
  held->first = msg != nullptr ? msg : std::make_shared<T>();
  if (const auto size = encode_to(*held->first, held->second); !size)
    return spoil_buffer(size.error(), out);
  std::vector<grpc::Slice> slices;
  for (const std::string_view piece : held->second.pieces())
    slices.push_back(lent_slice(piece, held));
  grpc::ByteBuffer(slices.data(), slices.size()).Swap(out);
  return {};
}

/// Empties the buffer into one slice. That is a copy only if it came in several.
inline grpc::Status take_slice(grpc::ByteBuffer* from, grpc::Slice& to) {
  if (from == nullptr || !from->Valid()) return {grpc::StatusCode::INTERNAL, "no message came"};
  grpc::Status status = from->TrySingleSlice(&to);
  if (!status.ok()) status = from->DumpToSingleSlice(&to);
  from->Clear();
  return status;
}

inline std::string_view bytes_of(const grpc::Slice& slice) noexcept {
  return {reinterpret_cast<const char*>(slice.begin()), slice.size()};
}

template <message T>
grpc::Status read_buffer(grpc::ByteBuffer* in, T* msg) {
  static_assert(!borrows_input<T>,
                "tfproto: gRPC gives a view as a std::shared_ptr<const T>; see grpc_shared");
  grpc::Slice slice;
  if (grpc::Status taken = take_slice(in, slice); !taken.ok()) return taken;
  const auto read = decode_into(*msg, bytes_of(slice));
  return read ? grpc::Status() : grpc_status(read.error());
}

/// The new message holds the bytes that it points into.
template <class Held, message T = std::remove_const_t<Held>>
grpc::Status read_buffer(grpc::ByteBuffer* in, std::shared_ptr<Held>* msg) {
  struct received {
    grpc::Slice bytes;
    arena pool;
    T value{};
  };
  const auto held = std::make_shared<received>();
  if (grpc::Status taken = take_slice(in, held->bytes); !taken.ok()) return taken;
  auto read = decode<T>(bytes_of(held->bytes), held->pool);
  if (!read) return grpc_status(read.error());
  held->value = std::move(*read);
  if constexpr (!borrows_input<T>) held->bytes = {};
  *msg = {held, &held->value};
  return {};
}

}  // namespace tfproto::detail::inline TFPROTO_ABI
