#include <tfproto/wire/any.hpp>
#include <tfproto/wire/merge.hpp>
#include <tfproto/wkt/duration.hpp>

#include <support/guarded_buffer.hpp>
#include <wire/record.hpp>

#include <ostream>

using namespace sample;
using support::from_hex;
using support::to_hex;
using tfproto::decode;
using tfproto::encode;
using tfproto::merge;

TEST_CASE_TEMPLATE("merging replaces values, joins lists and merges submessages", T, Record,
                   RecordView) {
  const std::string first =
      from_hex("0801 1001 82010101 aa01020801 b201070a016212021001 c00101 f80101");
  const std::string second =
      from_hex("0802 82010102 aa01021002 b201050a01611200 b201050a01621200 ca0100 f80102");
  const std::string expected = to_hex(from_hex(
      "0802 1001 8201020102 aa010408011002 b201050a01611200 b201050a01621200 ca0100 f80101f80102"));
  tfproto::arena pool;
  T from_bytes = decode<T>(first, pool).value();
  T from_message = from_bytes;
  REQUIRE(merge(from_bytes, second, pool));
  CHECK(to_hex(encode(from_bytes).value()) == expected);
  REQUIRE(merge(from_message, decode<T>(second, pool).value(), pool));
  CHECK(to_hex(encode(from_message).value()) == expected);
}

TEST_CASE("a message may be merged with itself or its own part") {
  Record msg{.ints = {1}, .child = Record{.ints = {2}}};
  REQUIRE(merge(msg, msg));
  REQUIRE(merge(msg, *msg.child));
  CHECK(msg.ints == std::vector{1, 1, 2, 2});
}

TEST_CASE("a failed merge leaves maps in order") {
  Record msg{.by_id = {{5, "five"}}};
  CHECK(!merge(msg, from_hex("ba01020809 ba01020801 ba0102 08")));
  CHECK(msg.by_id.contains(1));
  CHECK(msg.by_id.at(5) == "five");
}

TEST_CASE("merging into a view never writes to what it pointed to") {
  const std::string flat = full_bytes() + from_hex("f80101");
  const std::string bytes = flat + bytes_field(21, flat);
  constexpr std::size_t size = 1 << 16;
  support::guarded_buffer buffer(size);
  tfproto::arena frozen(buffer.head(), size);
  const RecordView original = decode<RecordView>(bytes, frozen).value();
  REQUIRE(buffer.make_read_only());

  const std::string expected = encode(decode<Record>(repeat(bytes, 3)).value()).value();
  const std::string twice = repeat(bytes, 2);
  tfproto::arena pool;
  RecordView merged = original;
  REQUIRE(merge(merged, twice, pool));
  CHECK(encode(merged).value() == expected);

  // Nor to an earlier merge's, though it has room to spare, nor when the arena runs out.
  std::string room(size, '\0');
  for (std::size_t limit = 0;; limit += 16) {
    REQUIRE(limit < size);
    tfproto::arena scarce(room.data(), limit);
    RecordView again = merged;
    const bool fitted = merge(again, bytes, scarce).has_value();
    REQUIRE(encode(again).has_value());
    REQUIRE(encode(merged).value() == expected);
    if (fitted) break;
  }
}

TEST_CASE("an Any holds a message under its full name") {
  using tfproto::wkt::Duration;
  const tfproto::wkt::Any any = tfproto::pack_any(Duration{.seconds = 5}).value();
  CHECK(any.type_url == "type.googleapis.com/google.protobuf.Duration");
  CHECK(any.value == "\x08\x05");
  CHECK(tfproto::unpack_any<Duration>(any).value().seconds == 5);
  CHECK(tfproto::unpack_any<Leaf>(any).error().code() == tfproto::errc::invalid_argument);

  using any_view = tfproto::wkt::view::Any;
  CHECK(tfproto::any_holds<Duration>(any_view{.type_url = "/google.protobuf.Duration"}));
  CHECK(!tfproto::any_holds<Duration>(any_view{.type_url = "google.protobuf.Duration"}));
  CHECK(!tfproto::any_holds<Duration>(any_view{.type_url = "a/not.google.protobuf.Duration"}));
}
