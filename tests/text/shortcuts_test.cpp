// The shortcuts of the parser and the printer, against their plain paths and against libprotobuf.
#include <tfproto/text/proto.hpp>

#include <simd/backends.hpp>
#include <text/messages.hpp>
#include <text/plain.hpp>
#include <text/protoc.hpp>

#include <sstream>

namespace lanes {

using tfproto::as;
using tfproto::field;

/// Only its descriptor is used.
struct Mixed {
  std::vector<std::int32_t> a;
  std::vector<std::uint32_t> ab;
  std::vector<std::int64_t> abc;
  std::vector<std::uint64_t> a_name_that_is_longer_than_two_blocks_are;
  std::vector<std::int32_t> zigzag;
  std::vector<std::int64_t> fixed;
  std::vector<std::uint32_t> loose;
  std::vector<bool> flags;
  std::vector<zoo::Mood> moods;
  std::vector<std::string> blobs;
  std::optional<std::int64_t> a_name_that_is_longer_than_any_that_a_shortcut_takes_for_its_own;
  tfproto::map<std::int64_t, std::string> by_number;
  tfproto::box<Mixed> inner;
  std::optional<std::uint32_t> last;

  using proto = tfproto::fields<field<&Mixed::zigzag, as::zigzag>, field<&Mixed::fixed, as::fixed>,
                                field<&Mixed::loose, as::unpacked>, field<&Mixed::blobs, as::bytes>,
                                field<&Mixed::last, 70'000, as::fixed>>;
};

struct Bounded {
  std::vector<float> floats;
  std::vector<double> doubles;
  std::array<std::int8_t, 3> three;
  std::array<std::array<std::byte, 4>, 2> codes;
  std::array<zoo::Leaf, 2> leaves;
  std::uint16_t narrow;
};

}  // namespace lanes

namespace text_shortcuts {

using tfproto::descriptor;
using tfproto::field_descriptor;
using tfproto::field_label;
using tfproto::message_descriptor;
using enum tfproto::field_type;

/// Makes up text for a message. `tidy` text is what libprotobuf would print, and has no floats.
struct author {
  support::seeded random;
  bool tidy;
  std::string text{};

  std::string_view any_of(std::initializer_list<std::string_view> all) {
    return all.begin()[random.below(all.size())];
  }
  /// The first, but now and then another.
  std::string_view mostly(std::initializer_list<std::string_view> all) {
    return tidy || random.below(24) != 0 ? *all.begin() : any_of(all);
  }

  void digits(std::size_t count) {
    while (count-- != 0) text += static_cast<char>('0' + random.below(10));
  }

  void integer(const field_descriptor& it) {
    const bool is_signed = !tfproto::detail::is_unsigned_type(it.type);
    const std::size_t bits = it.bits - (is_signed ? 1U : 0U);
    std::uint64_t size = random.of_bits(random.below(bits + 1));
    if (random.below(16) == 0) size = UINT64_MAX >> (64 - bits);
    if (!tidy && random.below(200) == 0) size += random.below(3);
    if (is_signed && size != 0 && random.below(3) == 0) text += '-';
    text += std::to_string(size);
  }

  void real() {
    text += any_of({"", "-"});
    text += std::to_string(random.of_bits(random.below(2) * random.below(32)));
    if (random.below(8) != 0) text += '.', digits(random.below(26));
    if (random.below(4) == 0) text += any_of({"e", "e-", "E+"}), digits(1 + random.below(3));
    text += mostly({"", "f"});
  }

  /// As the specification escapes them.
  void characters(bool binary) {
    text += '"';
    const std::size_t rarity = 1 + random.below(40);
    for (std::size_t left = random.below(random.below(8) == 0 ? 700 : 40); left != 0; --left) {
      const std::size_t byte = random.below(rarity) != 0 ? 'a' : random.below(binary ? 256 : 128);
      const std::size_t named = std::string_view("\n\r\t\"'\\").find(static_cast<char>(byte));
      if (named != std::string_view::npos) {
        text += {'\\', "nrt\"'\\"[named]};
      } else if (byte >= ' ' && byte <= '~') {
        text += static_cast<char>(byte);
      } else {
        text += {'\\', "0123"[byte / 64], "01234567"[byte / 8 % 8], "01234567"[byte % 8]};
      }
    }
    text += mostly({"\"", "\" 'b'", "\\x7\\1\xc3\xa9'\"", "\"\n\"\""});
  }

  void scalar(const field_descriptor& it) {
    if (tfproto::detail::is_text(it.type)) return characters(it.type == bytes);
    if (it.type == float32 || it.type == float64) return real();
    if (it.type == boolean) {
      text += mostly({any_of({"true", "false"}), "t", "0"});
    } else if (it.type == enumeration) {
      text += mostly({it.enum_type->values[random.below(it.enum_type->values.size())].name, "1"});
    } else {
      integer(it);
    }
  }

  void value(const field_descriptor& it, std::size_t depth) {
    if (it.label != field_label::map && !tfproto::detail::is_message(it.type)) {
      text += mostly({": ", ":", " : ", ":  "});
      if (tidy || it.label != field_label::repeated || random.below(8) != 0) return scalar(it);
      for (std::string_view joint = "["; !joint.empty(); joint = any_of({", ", ", ", ",", ""}))
        text += joint, scalar(it);
      text += ']';
      return;
    }
    text += mostly({" {\n", "{", ": { "});
    const tfproto::detail::entry_schema entry(it);
    message(it.label == field_label::map ? entry.whole() : it.message_type(), depth + 1);
    text.append(2 * depth, ' ') += '}';
  }

  void message(const message_descriptor& type, std::size_t depth) {
    for (const field_descriptor& it : type.fields) {
      const bool needed = it.label == field_label::required || type.fields[0].name == "key" ||
                          (it.name == "inner" && depth < 20 && random.below(8) != 0);
      if (!needed && (depth > 20 || random.below(2 + depth / 2) != 0)) continue;
      std::size_t count = it.label == field_label::repeated ? 1 + random.below(6) : 1;
      if (count == 6 && tfproto::detail::is_number(it.type)) count = random.below(400);
      for (count = std::min(count, it.max_count); count != 0; --count) {
        text.append(2 * depth, ' ') += it.extension ? it.json_name : it.name;
        value(it, depth);
        text += mostly({"\n", " ", ",\n", "; ", "\r\n", " # c\n", "\n\n\t", " gone: 1\n"});
      }
    }
  }
};

/// A vector has no spare byte after its end, so a sanitizer sees a read past it.
std::vector<char> damaged(std::string_view whole, int count, std::string_view alphabet,
                          support::seeded& random) {
  if (count == 2) whole = whole.substr(0, random.below(whole.size() + 1));
  std::vector<char> bytes(whole.begin(), whole.end());
  if (count == 1 && !bytes.empty()) {
    bytes[random.below(bytes.size())] =
        alphabet.empty() ? random.byte() : alphabet[random.below(alphabet.size())];
  }
  return bytes;
}

TEST_CASE("text: shortcuts give the bytes, text and errors of the plain paths") {
  const message_descriptor* const types[] = {&descriptor<lanes::Mixed>(), &descriptor<zoo::Pen>(),
                                             &descriptor<lanes::Bounded>(),
                                             &descriptor<zoo::Old>()};
  support::seeded random(1);
  int accepted = 0;
  constexpr int rounds = 600;
  for (int round = 0; round < rounds; ++round) {
    const message_descriptor& type = *types[round % 4];
    author writer{support::seeded(random.next()), false};
    writer.message(type, 0);
    const tfproto::from_text_options options{.ignore_unknown_fields = round % 5 != 0,
                                             .max_depth = round % 7 == 0 ? 3U : 100U};
    const std::vector<char> text =
        damaged(writer.text, round % 3, "0189.-ef_a :,;[]{}<\"'\\\n#\xc3", random);
    const std::string_view in(text.data(), text.size());
    INFO(round);
    REQUIRE((support::parse_text(type, in, options, false) ==
             support::parse_text(type, in, options, true)));

    tfproto::detail::wire_builder wire;
    if (!tfproto::detail::text_to_wire(wire, type, in, options)) continue;
    ++accepted;
    const std::vector<char> bytes = damaged(wire.view(), round / 3 % 3, "", random);
    const std::string_view encoded(bytes.data(), bytes.size());
    const tfproto::to_text_options layout{.single_line = round / 4 % 2 == 0,
                                          .max_depth = round % 11 == 0 ? 2U : 100U};
    REQUIRE((support::print_wire(type, encoded, layout, false) ==
             support::print_wire(type, encoded, layout, true)));
  }
  CHECK(accepted > rounds / 4);
}

TEST_CASE("text: shortcuts read and print as libprotobuf does" *
          doctest::skip(!support::has_protoc())) {
  const message_descriptor& type = descriptor<lanes::Mixed>();
  const support::protoc_folder folder;
  folder.write("a.proto", tfproto::to_proto<lanes::Mixed>().value());
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    author writer{support::seeded(seed), true};
    writer.message(type, 0);
    const std::string wire = folder.run("a.proto --encode=lanes.Mixed", writer.text);
    const std::string text = folder.run("a.proto --decode=lanes.Mixed", wire);
    CHECK((support::parse_text(type, text, {}, false) == wire));
    CHECK((support::print_wire(type, wire, {}, false) == text));

    std::string line;
    std::istringstream lines(text);
    for (std::string part; std::getline(lines >> std::ws, part);)
      line.append(line.empty() ? "" : " ") += part;
    CHECK((support::print_wire(type, wire, {.single_line = true}, false) == line));
  }
}

TEST_CASE("text: every version of the kernel reads octal escapes") {
  support::guarded_ranges in;
  support::guarded_ranges out;
  author writer{support::seeded(1), true};
  for (int round = 0; round < 400; ++round) {
    std::string text;
    std::string expected;
    for (std::size_t left = writer.random.below(80); left != 0; --left) {
      const std::size_t byte = writer.random.below(512);
      expected += byte < 256 ? static_cast<char>(byte) : "047'\xff"[byte % 5];
      text += byte >= 256 ? expected.substr(expected.size() - 1)
                          : std::string{'\\', "0123"[byte / 64], "01234567"[byte / 8 % 8],
                                        "01234567"[byte % 8]};
    }
    const std::size_t size = text.size();
    text += writer.any_of({"\"", "\n", {"\0", 1}, "\\400", "\\08", "\\009", "\\\\123", "\\n"});
    text.resize(size + 64, 'x');
    for (const auto& version : VERSIONS(read_octal_text)) {
      // In two calls, since the first may stop anywhere.
      const char* const p = in.copy(support::place::tail, text);
      char* const room = out.blank(support::place::tail, text.size());
      auto at = version.call(p, writer.random.below(size + 1), '"', room);
      at = version.call(at.in, static_cast<std::size_t>(p + size - at.in), '"', at.out);
      REQUIRE(at.in == static_cast<const void*>(p + size));
      REQUIRE((std::string(room, at.out) == expected));
    }
  }
}

TEST_CASE("text: every version of the kernels prints strings and lists alike") {
  support::guarded_ranges in;
  support::guarded_ranges out;
  support::seeded random(1);
  for (std::size_t size = 0; size < 300; ++size) {
    std::string text(size + 32, 'a');
    for (char& c : text) c = random.below(1 + size % 40) == 0 ? random.byte() : c;
    std::string escaped;
    for (const auto& version : VERSIONS(write_octal_text<char>)) {
      char* const room = out.blank(support::place::tail, 4 * size + 64);
      const std::string made(room, version.call(in.copy(support::place::tail, text), size, room));
      REQUIRE((made == (escaped.empty() ? escaped = made : escaped)));
    }

    support::simd::line_form form{{}, 1 + size % 63};
    for (char& c : form.joint) c = random.byte();
    std::vector<std::int64_t> values((size + 7) / 8 * 8);
    std::string lines;
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t magnitude = random.of_bits(random.below(size % 3 == 0 ? 64 : 27));
      values[i] = static_cast<std::int64_t>(random.below(2) == 0 ? magnitude : ~magnitude);
      lines.append(form.joint + 1, form.size).append(std::to_string(values[i])) += form.joint[0];
    }
    for (const auto& version : VERSIONS(print_integer_lines<std::int64_t>)) {
      char* const room = out.blank(support::place::tail, size * (form.size + 21) + 80);
      REQUIRE((std::string(room, version.call(values.data(), size, form, room)) == lines));
    }
  }
}

}  // namespace text_shortcuts
