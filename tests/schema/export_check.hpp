// Whether the .proto text that is exported from a pool says what the pool does.
#pragma once

#include <tfproto/schema/pool.hpp>
#include <tfproto/text/proto.hpp>

#include <set>
#include <tuple>

namespace schema_tests {

/// Compares all that decides the bytes, the JSON and the text of a message and what it holds.
class same_meaning {
 public:
  /// The first difference, or "".
  std::string difference;
  bool keeps_names = true;

  void compare(const tfproto::message_descriptor& old, const tfproto::message_descriptor* now) {
    if (!expect(now != nullptr, old.full_name) || !seen_.insert(&old).second) return;
    // Custom options that the export does not reach are not in it.
    const bool is_options = old.file->name == "google/protobuf/descriptor.proto";
    expect(old.message_set == now->message_set &&
               (!keeps_names || old.full_name == now->full_name) &&
               (is_options || old.fields.size() == now->fields.size()),
           old.full_name);
    for (const tfproto::field_descriptor& it : old.fields) {
      const tfproto::field_descriptor* twin = now->find(it.number);
      if (twin != nullptr || !is_options) compare(it, twin);
    }
  }

  void compare(const tfproto::field_descriptor& old, const tfproto::field_descriptor* now) {
    if (!expect(now != nullptr, old.name)) return;
    const auto meaning = [](const tfproto::field_descriptor& it) {
      const tfproto::field_default& usual = it.default_value;
      return std::tuple(it.name, it.json_name, it.oneof, it.label, it.type, it.key_type, it.packed,
                        usual.present, usual.integer, std::bit_cast<std::uint64_t>(usual.real),
                        usual.text);
    };
    if (!expect(meaning(old) == meaning(*now) && (now->checks_utf8 || !old.checks_utf8), old.name))
      return;
    if (old.enum_type != nullptr) compare(*old.enum_type, now->enum_type);
    if (old.message_type != nullptr) compare(old.message_type(), &now->message_type());
  }

  void compare(const tfproto::enum_descriptor& old, const tfproto::enum_descriptor* now) {
    if (!expect(now != nullptr, old.full_name)) return;
    expect(old.closed == now->closed && old.values.size() == now->values.size(), old.full_name);
    for (std::size_t i = 0; i < old.values.size() && difference.empty(); ++i) {
      expect(old.values[i].name == now->values[i].name &&
                 old.values[i].number == now->values[i].number,
             old.values[i].name);
    }
  }

 private:
  bool expect(bool holds, std::string_view name) {
    if (!holds && difference.empty()) difference = std::string(name) + " differs";
    return holds;
  }

  std::set<const tfproto::message_descriptor*> seen_;
};

/// Exports the types of `file` as one file and as several, and reads them back. Gives what is
/// wrong, or "".
inline std::string export_problem(const tfproto::file_descriptor& file,
                                  const tfproto::to_proto_options& options) {
  const auto one = tfproto::to_proto(file, options);
  const auto several = tfproto::to_proto_files(file.messages, file.enums, options);
  if (!one || !several) return (one ? several.error() : one.error()).message();
  const std::vector alone{tfproto::proto_file{std::string(file.name), *one}};
  same_meaning judges[2];
  // One file carries the types of other packages into its own.
  judges[0].keeps_names = false;
  for (same_meaning& judge : judges) {
    tfproto::schema_pool back;
    for (const tfproto::proto_file& it : judge.keeps_names ? *several : alone) {
      const tfproto::result<void> added = back.add_proto(it.path, it.text);
      if (!added) return added.error().message();
    }
    for (const auto* type : file.messages) judge.compare(*type, back.find_message(type->full_name));
    for (const auto* type : file.enums) judge.compare(*type, back.find_enum(type->full_name));
  }
  return judges[0].difference + judges[1].difference;
}

}  // namespace schema_tests
