// One end of each kind of call, for peers.py. `talk serve` prints its port, and serves until its
// standard input ends. `talk call ADDRESS` prints what it gets, and `talk fail ADDRESS` how calls
// end when a message is wrong.
#include <tfproto/adapters/grpc.hpp>

#include <iostream>
#include <talk.tfproto.rpc.hpp>

namespace {

using grpc::ServerContext;
using grpc::Status;
using talk::Note;
using talk::Talk;
using shared_note = std::shared_ptr<const talk::view::Note>;

constexpr auto echo = tfproto::grpc_shared(talk::view::Talk::return_);
static_assert(std::string_view(echo.path) == "/talk.Talk/return");
static_assert(Talk::Join.kind == tfproto::rpc_kind::client_streaming);

int serve() {
  tfproto::grpc_service service;
  service
      .add(Talk::Next,
           // A handler may be mutable, and need not be copyable.
           [step = std::make_unique<int>(1)](ServerContext*, const Note* in, Note* out) mutable {
             *out = {.text = in->count < 0 ? "\xff" : in->text, .count = in->count + *step};
             return Status::OK;
           })
      .add(Talk::Join,
           [](ServerContext*, grpc::ServerReaderInterface<Note>* in, Note* out) {
             for (Note note; in->Read(&note); ++out->count) out->text += note.text;
             return Status::OK;
           })
      .add(Talk::Repeat,
           [](ServerContext*, const Note* in, grpc::ServerWriterInterface<Note>* out) {
             for (int i = 0; i < in->count; ++i)
               out->Write({.text = i == 3 ? "\xff" : in->text, .count = i});
             return Status::OK;
           })
      .add(echo,
           [](ServerContext*, grpc::ServerReaderWriterInterface<shared_note, shared_note>* both) {
             for (shared_note note; both->Read(&note);) both->Write(note);
             return Status::OK;
           });
  int port = 0;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                          .RegisterService(&service)
                          .BuildAndStart();
  std::cout << port << '\n' << std::flush;
  std::cin.get();
  server->Shutdown();
  return 0;
}

/// The buffer points into the message, and is the last to let it go.
bool lends_long_text() {
  auto note = std::make_shared<const Note>(Note{.text = std::string(100'000, 'x')});
  const std::weak_ptr<const Note> watched = note;
  const void* const text = note->text.data();
  grpc::ByteBuffer buffer;
  bool own = false;
  std::vector<grpc::Slice> slices;
  bool lent = grpc::SerializationTraits<decltype(note)>::Serialize(note, &buffer, &own).ok() &&
              buffer.Dump(&slices).ok() && slices.back().begin() == text;
  note.reset();
  slices.clear();
  lent = lent && !watched.expired();
  buffer.Clear();
  return lent && watched.expired();
}

int call(const char* address) {
  const auto channel = grpc::CreateChannel(address, grpc::InsecureChannelCredentials());
  const auto print = [](const auto& note) { std::cout << note.text << ' ' << note.count << '\n'; };
  const auto end = [](const Status& status) {
    std::cout << "status " << status.error_code() << '\n';
  };
  grpc::ClientContext contexts[6];
  Note got;
  std::shared_ptr<Note> shared = std::make_shared<Note>(Note{.text = "s"});
  end(tfproto::grpc_call(*channel, Talk::Next, &contexts[4], shared, &shared));
  end(tfproto::grpc_call(*channel, tfproto::grpc_shared(Talk::Next), &contexts[5], *shared, &got));
  print(got);
  end(tfproto::grpc_call(*channel, Talk::Next, &contexts[0], Note{.text = "a", .count = 1}, &got));
  print(got);

  const auto writer = tfproto::grpc_call(*channel, Talk::Join, &contexts[1], &got);
  for (const char* text : {"b", "", "c"}) writer->Write({.text = text});
  writer->WritesDone();
  end(writer->Finish());
  print(got);

  const auto reader =
      tfproto::grpc_call(*channel, Talk::Repeat, &contexts[2], Note{.text = "d", .count = 2});
  while (reader->Read(&got)) print(got);
  end(reader->Finish());

  const auto both = tfproto::grpc_call(*channel, echo, &contexts[3]);
  both->Write(std::make_shared<talk::view::Note>(talk::view::Note{.text = "e", .count = 5}));
  both->Write(nullptr);
  both->WritesDone();
  for (shared_note note; both->Read(&note);) print(*note);
  end(both->Finish());
  std::cout << (lends_long_text() ? "lent\n" : "copied\n");
  return 0;
}

/// Makes each kind of call with this note. The server answers with a text that is not UTF-8.
void call_to_fail(grpc::Channel& channel, const Note& sent) {
  const auto end = [](const Status& status) {
    const bool says_why = status.error_message().find("UTF-8") != std::string::npos;
    std::cout << status.error_code() << (says_why ? " UTF-8\n" : "\n");
  };
  grpc::ClientContext contexts[4];
  Note got;
  end(tfproto::grpc_call(channel, Talk::Next, &contexts[0], sent, &got));

  const auto writer = tfproto::grpc_call(channel, Talk::Join, &contexts[1], &got);
  std::cout << writer->Write(sent) << writer->Write({}) << ' ';
  writer->WritesDone();
  end(writer->Finish());

  const auto reader = tfproto::grpc_call(channel, Talk::Repeat, &contexts[2], sent);
  std::cout << reader->Read(&got) << reader->Read(&got) << ' ';
  end(reader->Finish());

  const auto both = tfproto::grpc_call(channel, Talk::return_, &contexts[3]);
  std::cout << both->Write(sent) << both->Read(&got) << ' ';
  end(both->Finish());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return serve();
  if (std::string_view(argv[1]) == "call") return call(argv[2]);
  const auto channel = grpc::CreateChannel(argv[2], grpc::InsecureChannelCredentials());
  for (const char* text : {"a", "\xff"}) call_to_fail(*channel, {.text = text});
}
