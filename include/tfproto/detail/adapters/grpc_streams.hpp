// Streams of messages over gRPC's streams of bytes.
//
// gRPC's own typed streams take a message that cannot be decoded for the stream's end, and the call
// then succeeds. These keep the reason, and make it the call's status.
#pragma once

#include <tfproto/detail/adapters/grpc_buffers.hpp>

#include <grpcpp/support/sync_stream.h>

#include <mutex>

namespace tfproto::detail::inline TFPROTO_ABI {

/// The first message of a call that could not be encoded or decoded. One thread may read a stream
/// while another writes it.
class call_fault {
 public:
  /// A client gives its context, and a fault then cancels the call.
  explicit call_fault(grpc::ClientContext* context = nullptr) noexcept : context_(context) {}

  /// Returns whether the call can go on.
  bool note(const grpc::Status& status) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (first_.ok() && !status.ok()) {
      first_ = status;
      if (context_ != nullptr) context_->TryCancel();
    }
    return first_.ok();
  }

  bool none() { return note({}); }

  grpc::Status or_else(const grpc::Status& status) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return first_.ok() ? status : first_;
  }

 private:
  grpc::ClientContext* context_;
  std::mutex mutex_;
  grpc::Status first_;
};

/// `Raw` is gRPC's stream of bytes, and `Interface` its like for messages.
template <class Interface, class Raw>
class server_stream : public Interface {
 public:
  explicit server_stream(Raw* stream) noexcept : raw(stream) {}

  void SendInitialMetadata() override { raw->SendInitialMetadata(); }

  Raw* raw;
  call_fault fault;
};

template <class Interface, class Raw>
class client_stream : public Interface {
 public:
  explicit client_stream(grpc::ClientContext* context) noexcept : fault(context) {}

  grpc::Status Finish() override { return fault.or_else(raw->Finish()); }

  std::unique_ptr<Raw> raw;
  call_fault fault;
};

template <class T, class Stream>
class reading_stream : public Stream {
 public:
  using Stream::Stream;

  bool NextMessageSize(std::uint32_t* size) override { return this->raw->NextMessageSize(size); }

  bool Read(T* msg) override {
    grpc::ByteBuffer bytes;
    return this->fault.none() && this->raw->Read(&bytes) &&
           this->fault.note(read_buffer(&bytes, msg));
  }
};

template <class T, class Stream>
class writing_stream : public Stream {
 public:
  using Stream::Stream;
  using Stream::Write;

  bool Write(const T& msg, grpc::WriteOptions options) override {
    grpc::ByteBuffer bytes;
    return this->fault.note(fill_buffer(msg, &bytes)) && this->raw->Write(bytes, options);
  }
};

using raw_client_reader = grpc::ClientReader<grpc::ByteBuffer>;
using raw_client_writer = grpc::ClientWriter<grpc::ByteBuffer>;
using raw_client_both = grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;
using raw_server_reader = grpc::ServerReader<grpc::ByteBuffer>;
using raw_server_writer = grpc::ServerWriter<grpc::ByteBuffer>;
using raw_server_both = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

template <class In>
using server_reader =
    reading_stream<In, server_stream<grpc::ServerReaderInterface<In>, raw_server_reader>>;
template <class Out>
using server_writer =
    writing_stream<Out, server_stream<grpc::ServerWriterInterface<Out>, raw_server_writer>>;
template <class Out, class In>
using server_both = writing_stream<
    Out,
    reading_stream<In, server_stream<grpc::ServerReaderWriterInterface<Out, In>, raw_server_both>>>;

template <class In>
class client_reader final
    : public reading_stream<In, client_stream<grpc::ClientReaderInterface<In>, raw_client_reader>> {
 public:
  using client_reader::reading_stream::reading_stream;

  void WaitForInitialMetadata() override { this->raw->WaitForInitialMetadata(); }
};

/// `Response` is where the one response goes.
template <class Out, class Response>
class client_writer final
    : public writing_stream<Out,
                            client_stream<grpc::ClientWriterInterface<Out>, raw_client_writer>> {
 public:
  client_writer(grpc::ClientContext* context, Response* response) noexcept
      : client_writer::writing_stream(context), response_(response) {}

  bool WritesDone() override { return this->raw->WritesDone(); }

  grpc::Status Finish() override {
    const grpc::Status status = client_writer::writing_stream::Finish();
    return status.ok() ? read_buffer(&received, response_) : status;
  }

  grpc::ByteBuffer received;

 private:
  Response* response_;
};

template <class Out, class In>
class client_both final
    : public writing_stream<
          Out, reading_stream<In, client_stream<grpc::ClientReaderWriterInterface<Out, In>,
                                                raw_client_both>>> {
 public:
  using client_both::writing_stream::writing_stream;

  void WaitForInitialMetadata() override { this->raw->WaitForInitialMetadata(); }
  bool WritesDone() override { return this->raw->WritesDone(); }
};

}  // namespace tfproto::detail::inline TFPROTO_ABI
