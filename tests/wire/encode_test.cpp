#include <tfproto/wire/delimited.hpp>

#include <support/guarded_buffer.hpp>
#include <wire/record.hpp>

#include <random>
#include <sstream>

using namespace sample;
using support::from_hex;
using tfproto::encode;
using tfproto::encode_to;
using tfproto::errc;

namespace {

struct specimen {
  Record msg;
  std::string bytes;
};

/// A message whose strings and arrays have about `size` elements, and its bytes by the
/// specification.
specimen make_specimen(std::size_t size, int levels, std::mt19937& random) {
  specimen made;
  Record& msg = made.msg;
  const auto some = [&] { return random() % 3 == 0 ? 1 + random() % 9 : size + random() % 3; };

  msg.text.resize(some());
  for (char& c : msg.text) c = static_cast<char>('a' + random() % 26);
  made.bytes = bytes_field(13, msg.text);
  msg.dims.resize(some() % 40);
  for (auto& dim : msg.dims) {
    dim.size = -1 - static_cast<std::int64_t>(random() % 5);
    made.bytes += bytes_field(15, number_field(1, static_cast<std::uint64_t>(dim.size)));
  }
  std::string run;
  msg.ints.resize(some());
  for (std::int32_t& number : msg.ints) {
    number = static_cast<std::int32_t>(random());
    number >>= static_cast<int>(random() % 32);
    run += varint(static_cast<std::uint64_t>(number));
  }
  made.bytes += bytes_field(16, run);
  msg.floats.assign(some(), 1);
  made.bytes += bytes_field(17, repeat(from_hex("0000803f"), msg.floats.size()));
  if (levels != 0) {
    specimen inner = make_specimen(size, levels - 1, random);
    msg.child = std::move(inner.msg);
    made.bytes += bytes_field(21, inner.bytes);
  }
  msg.unknown.append(bytes_field(99, msg.text));
  made.bytes += msg.unknown.bytes();
  return made;
}

void expect_buffer(const specimen& from, std::size_t room, support::guarded_buffer& buffer) {
  for (char* start : {buffer.head(), buffer.tail(room)}) {
    std::memset(start, 0xee, room);
    const auto size = encode_to(from.msg, std::span(start, room));
    const bool right = room < from.bytes.size()
                           ? code_of(size) == errc::buffer_too_small
                           : size && std::string_view(start, *size) == from.bytes;
    if (!right) FAIL("a buffer of ", room, " for a message of ", from.bytes.size());
  }
}

bool refuse(std::string_view /*piece*/) { return false; }

}  // namespace

TEST_CASE("a short message goes into a buffer of every size that holds it") {
  support::guarded_buffer buffer(1024);
  const specimen full{tfproto::decode<Record>(full_bytes()).value(), full_bytes()};
  for (std::size_t room = 0; room < 1024; ++room) expect_buffer(full, room, buffer);
  CHECK(encode_to(Record{}, std::span<char>()).value() == 0);
}

TEST_CASE("long strings and arrays reach a string, a sink, and buffers around the exact size") {
  std::mt19937 random(1);
  support::guarded_buffer buffer(1 << 20);
  for (const std::size_t size : {1U, 7U, 70U, 126U, 287U, 320U, 511U, 700U, 2047U, 17000U}) {
    CAPTURE(size);
    const specimen made = make_specimen(size, 2, random);
    const std::size_t exact = made.bytes.size();
    CHECK(encode(made.msg).value() == made.bytes);
    CHECK(tfproto::encoded_size(made.msg).value() == exact);
    std::string sent;
    CHECK(encode_to(made.msg, [&](std::string_view piece) { sent += piece; }).value() == exact);
    CHECK(sent == made.bytes);

    const std::size_t reach = size < 1000 ? 400 : size < 10000 ? 70 : 2;
    for (std::size_t room = exact - std::min(exact, reach); room < exact + reach; ++room) {
      expect_buffer(made, room, buffer);
    }
    for (std::size_t part = 0; part < 20; ++part) expect_buffer(made, exact * part / 10, buffer);
  }
}

TEST_CASE("many short fields cross the encoder's blocks") {
  specimen made;
  for (std::size_t i = 0; i < 3000; ++i) {
    made.bytes += bytes_field(18, made.msg.words.emplace_back(i * 7 % 400, 'a' + i % 26));
  }
  CHECK(encode(made.msg).value() == made.bytes);
  support::guarded_buffer buffer(made.bytes.size());
  expect_buffer(made, made.bytes.size(), buffer);
}

TEST_CASE("a sink is a stream or a function, and may refuse") {
  const Record msg{.i32 = 1};
  std::ostringstream stream;
  REQUIRE(encode_to(msg, stream));
  CHECK(stream.str() == "\x08\x01");
  stream.setstate(std::ios::badbit);
  CHECK(code_of(encode_to(msg, stream)) == errc::io);
  CHECK(code_of(encode_to(msg, refuse)) == errc::io);
  CHECK(code_of(encode_to(msg, &refuse)) == errc::io);
}

TEST_CASE("a string is appended to, unless encoding fails") {
  std::string out = "x";
  CHECK(encode_to(Record{.i32 = 1}, out).value() == 2);
  CHECK(tfproto::encode_delimited_to(Record{.i32 = 2}, out).value() == 3);
  CHECK(code_of(encode_to(Record{.i32 = 3, .text = "\xff"}, out)) == errc::invalid_utf8);
  CHECK(out == "x\x08\x01\x02\x08\x02");
}

TEST_CASE("encoding refuses bad UTF-8, and keeps the limits") {
  const Record bad{.child = Record{.by_name = {{"k", {.label = "\xff"}}}}};
  CHECK(code_of(encode(bad)) == errc::invalid_utf8);
  CHECK(encode(bad).error().path() == R"(child.by_name["k"].label)");
  CHECK(code_of(tfproto::encoded_size(bad)) == errc::invalid_utf8);

  const Record shape{.dims = {{.size = 1}}};
  CHECK(encode(shape, {.max_depth = 1, .max_size = 4}).has_value());
  CHECK(code_of(encode(shape, {.max_depth = 0})) == errc::depth_limit);
  CHECK(code_of(encode(shape, {.max_size = 3})) == errc::size_limit);
  RecordView loop;
  loop.child = &loop;
  CHECK(code_of(encode(loop)) == errc::depth_limit);
}

TEST_CASE("a delimited message has its length in front") {
  const Leaf leaf{.label = std::string(200, 'x')};
  const std::string expected = varint(203) + bytes_field(1, leaf.label);
  CHECK(tfproto::encode_delimited(leaf).value() == expected);
  std::vector<char> buffer(205);
  CHECK(tfproto::encode_delimited_to(leaf, buffer).value() == 205);
  CHECK(std::string(buffer.begin(), buffer.end()) == expected);
  buffer.pop_back();
  CHECK(code_of(tfproto::encode_delimited_to(leaf, buffer)) == errc::buffer_too_small);
  std::ostringstream stream;
  REQUIRE(tfproto::encode_delimited_to(Leaf{}, stream));
  CHECK(stream.str() == from_hex("00"));
}

TEST_CASE("a delimited stream is read from memory or from a std::istream") {
  const auto both = [](const std::string& bytes, auto&& read) {
    read(tfproto::delimited_reader(bytes));
    std::istringstream stream(bytes);
    read(tfproto::delimited_stream_reader(stream));
  };
  both(from_hex("021007 00 0110 030a0161"), [](auto reader) {
    tfproto::arena pool;
    CHECK(reader.template next<Leaf>().value().weight == 7);
    CHECK(reader.template next<Leaf>().value().weight == 0);
    CHECK(reader.template next<Leaf>().error().offset() == 6);
    CHECK(!reader.done());
    CHECK(reader.template next<LeafView>(pool).value().label == "a");
    CHECK(reader.done());
    CHECK(reader.offset() == 10);
  });
  const std::pair<const char*, errc> failures[] = {{"", errc::truncated},
                                                   {"80", errc::truncated},
                                                   {"ffffffff07 10", errc::truncated},
                                                   {"8080808008", errc::size_limit},
                                                   {"80808080808080808080 00", errc::malformed}};
  for (const auto& bad : failures) {
    both(from_hex(bad.first),
         [&](auto reader) { CHECK(code_of(reader.template next<Leaf>()) == bad.second); });
  }
}
