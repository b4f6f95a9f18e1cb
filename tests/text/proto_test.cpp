// The .proto export, with protoc as the judge.
#include <tfproto/text/proto.hpp>
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>

#include <text/messages.hpp>
#include <text/protoc.hpp>

#include <limits>

using tfproto::as;
using tfproto::default_value;
using tfproto::field;

namespace shop::parts {
struct Item {
  std::int32_t size = 0;
};
enum class Color { red = 1, green };
}  // namespace shop::parts

namespace shop {

enum class Color { red, blue };
enum class Shade { blue = 1, Shade = 2 };

struct Item {
  parts::Item part{};
};

struct Outer {
  struct Inner {
    std::optional<std::int32_t> some_count{};
    std::vector<std::int32_t> loose{};
    using proto = tfproto::fields<field<&Inner::some_count, tfproto::json_name<"n">>,
                                  field<&Inner::loose, as::unpacked>>;
  };
};

struct string {
  bool message = false;
};

/// Every name here collides with another in a .proto file's scopes.
struct Awkward {
  struct ItemsEntry {
    Item item{};
  };
  enum class Kind { kind, other };

  Color a{};
  Shade b{};
  parts::Color c{};
  Kind kind{};
  tfproto::map<std::int32_t, ItemsEntry> items{};
  tfproto::oneof<tfproto::alt<"value", 6, string>> value{};
};

struct Defaults {
  std::optional<float> real{};
  std::optional<double> wide{};
  std::optional<std::uint64_t> big{};
  std::optional<std::int32_t> zig{};
  std::optional<bool> flag{};
  std::optional<std::string> data{};
  std::optional<zoo::Gate> gate{};
  std::vector<float> list{};

  using proto = tfproto::fields<
      field<&Defaults::real, default_value<0.1F>>,
      field<&Defaults::wide, default_value<-std::numeric_limits<double>::infinity()>>,
      field<&Defaults::big, default_value<UINT64_MAX>>,
      field<&Defaults::zig, as::zigzag, default_value<-3>>,
      field<&Defaults::flag, default_value<true>>,
      field<&Defaults::data, as::bytes, default_value<"\"\xff">>,
      field<&Defaults::gate, default_value<zoo::Gate::shut>>>;
};

/// Neither proto2 nor proto3 can say it all.
struct Mixed {
  std::int32_t a_b = 0;
  std::int32_t aB = 0;
  zoo::Gate gate{};
  Item item{};
  std::string loose{};

  using proto = tfproto::fields<field<&Mixed::item, as::group>, field<&Mixed::loose, as::unchecked>,
                                tfproto::reserved_name<"gone">>;
};

enum class Level { HIGH = 2, OFF = 0 };
struct Plain {
  Level level{};
  std::optional<Level> maybe{};
};
/// protoc wants 0 first in the enum of a map.
struct Mapped {
  Level level{};
  std::optional<Level> maybe{};
  tfproto::map<std::int32_t, Level> all{};
};

/// protoc names a oneof `_k`.
struct Under {
  enum class Kind { _k };
  std::optional<Kind> k{};
};

enum class Keyword { fine, reserved };
enum class Twins { dark_red, DARK_RED };
template <class T>
struct Holder {
  T held{};
};
struct Impostor {
  Item real{};
  using proto = tfproto::fields<tfproto::full_name<"shop.Item">>;
};

}  // namespace shop

template <>
struct tfproto::schema<shop::Level> {
  static constexpr bool closed = true;
  static constexpr tfproto::enum_value values[] = {{"HIGH", 2}, {"OFF", 0}};
};

// `north` uses `south`, which uses `north`.
namespace north {
struct Base {
  std::int32_t id = 0;
};
struct Loop;
}  // namespace north
namespace south {
struct Middle {
  north::Base base{};
};
struct Loop {
  tfproto::box<north::Loop> other{};
};
}  // namespace south
namespace north {
struct Top {
  south::Middle middle{};
};
struct Loop {
  south::Loop other{};
};
}  // namespace north

namespace text_proto {

using tfproto::descriptor;
using tfproto::to_proto;

bool says(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// libprotobuf, given the export, reads the struct's bytes as `text` and writes them from it.
template <class T>
void check_with_protoc(std::string_view text, const tfproto::to_proto_options& options = {}) {
  const std::string schema = to_proto<T>(options).value();
  INFO(schema);
  const std::string type(descriptor<T>().full_name);
  const support::protoc_folder folder;
  folder.write("a.proto", schema);
  const std::string bytes = tfproto::encode(tfproto::from_text<T>(text).value()).value();
  CHECK(folder.run("a.proto --decode=" + type, bytes) == text);
  CHECK(support::to_hex(folder.run("a.proto --deterministic_output --encode=" + type, text)) ==
        support::to_hex(bytes));
}

TEST_CASE("proto: proto3, with a shell for what encloses the root") {
  CHECK(to_proto<shop::Outer::Inner>().value() == R"(syntax = "proto3";

package shop;

message Outer {
  message Inner {
    optional int32 some_count = 1 [json_name = "n"];
    repeated int32 loose = 2 [packed = false];
  }
}
)");
}

TEST_CASE("proto: proto2, with a type carried from another package") {
  CHECK(to_proto<shop::Defaults>().value() == R"(syntax = "proto2";

package shop;

message Defaults {
  optional float real = 1 [default = 0.1];
  optional double wide = 2 [default = -inf];
  optional uint64 big = 3 [default = 18446744073709551615];
  optional sint32 zig = 4 [default = -3];
  optional bool flag = 5 [default = true];
  optional bytes data = 6 [default = "\"\377"];
  optional Gate gate = 7 [default = SHUT];
  repeated float list = 8 [packed = true];
}

enum Gate {
  OPEN = 1;
  SHUT = 2;
}
)");
}

TEST_CASE("proto: an absent closed enum has the same value for other readers") {
  CHECK(says(to_proto<shop::Plain>().value(),
             "level = 1 [default = OFF];\n  optional Level maybe = 2;"));
  CHECK(says(to_proto<shop::Mapped>().value(),
             "level = 1;\n  optional Level maybe = 2 [default = HIGH];"));
}

TEST_CASE("proto: well-known types are imported, unless one is the root") {
  CHECK(says(to_proto<zoo::Pen>().value(), "import \"google/protobuf/any.proto\";"));
  CHECK(says(to_proto<tfproto::wkt::Any>().value(), "message Any {\n  string type_url = 1;"));
}

TEST_CASE("proto: what no file can say is an error that names it") {
  const auto cause = [](const auto& failed) {
    return failed ? std::string() : failed.error().message();
  };
  CHECK(says(cause(to_proto<shop::Holder<shop::Keyword>>()), "\"reserved\", as shop.Keyword"));
  CHECK(says(cause(to_proto<shop::Holder<shop::Twins>>()), "dark_red and DARK_RED"));
  CHECK(says(cause(to_proto<shop::Impostor>()), "two different things are named shop.Item"));
  CHECK(says(cause(to_proto<shop::Holder<zoo::Old>>()), "use to_proto_files"));
  CHECK(says(cause(tfproto::to_proto_files({&descriptor<north::Loop>()})), "cycle"));
  CHECK(to_proto<north::Loop>());
}

constexpr std::string_view awkward = R"(a: blue
b: blue
c: red
kind: other
items {
  key: 1
  value {
    item {
      part {
        size: 2
      }
    }
  }
}
value {
  message: true
}
)";

TEST_CASE("proto: libprotobuf reads hand-written structs" * doctest::skip(!support::has_protoc())) {
  check_with_protoc<zoo::Pen>(zoo::full_pen);
  check_with_protoc<zoo::Old>(zoo::full_old);
  check_with_protoc<shop::Awkward>(awkward);
  check_with_protoc<shop::Under>("k: _k\n");
  check_with_protoc<shop::Mapped>("level: HIGH\nmaybe: OFF\n");
  check_with_protoc<shop::Defaults>("zig: -3\nlist: 1\nlist: 2.5\n");
  if (!support::has_editions()) return;
  check_with_protoc<zoo::Pen>(zoo::full_pen, {.use_edition = true});
  check_with_protoc<zoo::Old>(zoo::full_old, {.use_edition = true});
  check_with_protoc<shop::Awkward>(awkward, {.use_edition = true});
  check_with_protoc<shop::Mixed>("a_b: 1\naB: 2\ngate: OPEN\nitem {\n  part {\n  }\n}\n");
}

TEST_CASE("proto: libprotobuf prints unknown fields alike" *
          doctest::skip(!support::has_protoc())) {
  std::string nested = support::from_hex("0801");
  for (int level = 0; level < 12; ++level) {
    nested.insert(0, {'\x7a', static_cast<char>(nested.size())});
  }
  const std::string bytes =
      support::from_hex(
          "0801 1809 2208 0b10071a0208030c 7d01000000 7901000000000000ff 7a00 7a01ff "
          "7b78027c") +
      nested;
  const support::protoc_folder folder;
  folder.write("a.proto", to_proto<zoo::Old>().value());
  CHECK(folder.run("a.proto --decode=zoo.Old", bytes) ==
        tfproto::to_text(tfproto::decode<zoo::Old>(bytes).value()).value());
}

TEST_CASE("proto: packages that use each other are split") {
  const tfproto::message_descriptor* roots[] = {&descriptor<shop::Holder<north::Top>>(),
                                                &descriptor<zoo::Leaf>()};
  const tfproto::enum_descriptor* enums[] = {&descriptor<shop::Color>()};
  const std::vector<tfproto::proto_file> files = tfproto::to_proto_files(roots, enums).value();
  std::string paths;
  for (const tfproto::proto_file& file : files) paths += file.path + " ";
  CHECK(paths == "zoo.proto north.proto south.proto north_2.proto shop.proto ");
  CHECK(says(files.back().text, "enum Color {"));
  CHECK(says(tfproto::to_proto_files(roots, {.use_edition = true}).value()[0].text, "edition"));

  if (!support::has_protoc()) return;
  const support::protoc_folder folder;
  for (const tfproto::proto_file& file : files) folder.write(file.path, file.text);
  CHECK(folder.run(paths + "--encode=north.Top", "middle { base { id: 1 } }") ==
        tfproto::encode(north::Top{{{1}}}).value());
}

}  // namespace text_proto
