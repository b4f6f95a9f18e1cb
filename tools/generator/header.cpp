#include "header.hpp"

#include <algorithm>

#include "macros.hpp"
#include "members.hpp"

namespace generator {
namespace {

/// Boost.PFR before 1.87 sees at most so many members.
constexpr std::size_t widest_for_pfr = 100;

template <class... Parts>
void add(std::string& to, const Parts&... parts) {
  ((to += parts), ...);
}

std::string join(const std::vector<std::string>& parts, const std::string& before_first,
                 const std::string& between) {
  std::string text;
  for (const std::string& part : parts) add(text, text.empty() ? before_first : between, part);
  return text;
}

std::string in_namespace(const std::string& name, const std::string& body) {
  if (name.empty() || body.empty()) return body;
  return "\nnamespace " + name + " {\n" + body + "\n}  // namespace " + name + "\n";
}

std::string include_line(const std::string& header) {
  if (header.find_first_of("<>\"\\\n\r") != std::string::npos) {
    throw unsupported(string_literal(header) + ": this path cannot stand in an #include");
  }
  return "#include <" + header + ">\n";
}

/// A name that is a macro where the header is used cannot be written there, so each enumerator gets
/// a second one. It does not depend on the macro, so that the enum is the same in every file.
std::string second_names(const type_info& type) {
  // `using enum` brings them into the file's namespace.
  std::set<std::string> taken;
  for (const type_info* other : type.file->types) {
    taken.insert(other->flat_name);
    taken.insert(other->enumerators.begin(), other->enumerators.end());
  }
  std::string text;
  for (const std::string& name : type.enumerators) {
    if (!name.ends_with('_') && !taken.contains(name + "_"))
      add(text, "  ", name, "_ = ", name, ",\n");
  }
  return text.empty() ? "" : "\n  // For where a macro has the name.\n" + text;
}

std::string enum_declaration(const type_info& type) {
  std::string text = "\nenum class " + type.flat_name + " : ::std::int32_t {\n";
  for (std::size_t i = 0; i < type.enumerators.size(); ++i) {
    add(text, "  ", type.enumerators[i], " = ", std::to_string(type.enumeration->values[i].number),
        ",\n");
  }
  return text + (type.file->is_built_in() ? "" : second_names(type)) + "};\n";
}

std::string enum_table(const type_info& type) {
  std::string text;
  add(text, "\ntemplate <>\nstruct tfproto::schema<", type.cpp_name(), "> {\n",
      "  static constexpr ::std::string_view full_name = ", string_literal(type.full_name), ";\n");
  if (type.enumeration->closed) {
    text += "  static constexpr bool closed = true;\n";
  }
  text += "  static constexpr ::tfproto::enum_value values[] = {\n";
  for (const tfproto::enum_value& value : type.enumeration->values) {
    add(text, "      {", string_literal(value.name), ", ", std::to_string(value.number), "},\n");
  }
  return text + "  };\n};\n";
}

/// Declares one message: its members in the schema's order, and annotations where they are needed.
class struct_writer {
 public:
  struct_writer(const type_info& type, member_maker& maker) : type_(type), maker_(maker) {
    for (const char* own : {"proto", "unknown_fields", "Storage"}) names_.forbid(own);
    names_.forbid(type.flat_name);
    for (const type_info* nested : type.nested) names_.expect(nested->name);
    for (const oneof_proto& oneof : type.proto->oneof_decl) names_.expect(oneof.name);
    for (const field_info& field : type.fields) names_.expect(field.local_name);
  }

  std::string write() {
    std::string text = "\ntemplate <class Storage>\nstruct " + type_.flat_name + " {\n";
    for (const type_info* nested : type_.nested) {
      add(text, "  using ", names_.claim(nested->name), " = ", nested->cpp_name(),
          nested->message != nullptr ? "<Storage>;\n" : ";\n");
    }

    std::set<std::int32_t> oneofs_done;
    for (const field_info& field : type_.fields) {
      if (!field.is_in_oneof()) {
        add_field(field);
      } else if (oneofs_done.insert(*field.proto->oneof_index).second) {
        add_oneof(*field.proto->oneof_index);
      }
    }
    if (type_.keeps_unknown_fields) {
      members_.push_back({"unknown_fields", {"::tfproto::unknown_t<Storage>", {}}});
    }
    // These come last, so that they take no member's name.
    for (const type_info& copy : type_.copies) {
      add(text, "  using ", names_.claim(copy.name), " = ", copy.cpp_name(), "<Storage>;\n");
    }
    if (!type_.nested.empty() || !type_.copies.empty()) text += "\n";

    const bool wide = members_.size() > widest_for_pfr;
    std::vector<std::string> entries{"::tfproto::full_name<" + string_literal(type_.full_name) +
                                     ">"};
    if (type_.message->message_set) entries.emplace_back("::tfproto::message_set");
    for (const auto& [name, made] : members_) {
      add(text, "  ", made.type, " ", name, "{};\n");
      if (!wide && made.options.empty()) continue;
      entries.push_back("::tfproto::field<&" + type_.flat_name + "::" + name +
                        join(made.options, ", ", ", ") + ">");
    }
    for (const std::string_view name : type_.message->reserved_names) {
      entries.push_back("::tfproto::reserved_name<" + string_literal(name) + ">");
    }
    add(text, "\n  using proto = ::tfproto::", wide ? "all_fields<" : "fields<",
        join(entries, entries.size() > 1 ? "\n      " : "", ",\n      "), ">;\n};\n");
    return text;
  }

 private:
  void add_member(const std::string& schema_name, member made, bool named_already) {
    const std::string name = names_.claim(schema_name);
    if ((name != schema_name || is_renamed_by_glibc(name)) && !named_already) {
      made.options.push_back("::tfproto::name<" + string_literal(schema_name) + ">");
    }
    members_.emplace_back(name, std::move(made));
  }

  void add_field(const field_info& field) {
    member made = maker_.make(field, "Storage");
    if (field.proto->number != next_number_) {
      made.options.insert(made.options.begin(), std::to_string(field.proto->number));
    }
    next_number_ = field.proto->number + 1;
    add_member(field.local_name, std::move(made), field.described->extension);
  }

  void add_oneof(std::int32_t index) {
    std::vector<std::string> alternatives;
    next_number_ = 1;
    for (const field_info& field : type_.fields) {
      if (field.proto->oneof_index != index) continue;
      const member made = maker_.make(field, "Storage");
      alternatives.push_back("::tfproto::alt<" + string_literal(field.proto->name) + ", " +
                             std::to_string(field.proto->number) + ", " + made.type +
                             join(made.options, ", ", ", ") + ">");
      next_number_ = std::max(next_number_, field.proto->number + 1);
    }
    add_member(type_.proto->oneof_decl[static_cast<std::size_t>(index)].name,
               {"::tfproto::oneof<" + join(alternatives, "\n      ", ",\n      ") + ">", {}},
               false);
  }

  const type_info& type_;
  member_maker& maker_;
  scope_names names_;
  std::vector<std::pair<std::string, member>> members_;
  std::int32_t next_number_ = 1;
};

std::string foreign_extensions(const file_info& file, member_maker& maker) {
  scope_names names;
  for (const char* own : {"basic", "view"}) names.forbid(own);
  for (const type_info* type : file.types) names.forbid(type->flat_name);
  std::string text;
  for (const field_info& field : file.foreign_extensions) {
    const member made = maker.make(field, "::tfproto::owning");
    add(text, "\nusing ", names.claim(field.local_name), " = ::tfproto::extension<\n    ",
        maker.refer(*field.extendee, "::tfproto::owning"), ", ",
        std::to_string(field.proto->number), ",\n    ", made.type,
        join(made.options, ",\n    ", ", "), ">;\n");
  }
  return text;
}

std::string service_struct(const service_info& service, member_maker& maker) {
  scope_names names;
  names.forbid("Storage");
  names.forbid(service.flat_name);
  for (const method_info& method : service.methods) names.expect(method.proto->name);
  std::string text = "\ntemplate <class Storage>\nstruct " + service.flat_name + " {\n";
  for (const auto& [proto, request, response] : service.methods) {
    const char* const kinds[] = {"unary", "client_streaming", "server_streaming", "bidi_streaming"};
    add(text, "  static constexpr ::tfproto::rpc_method<\n      ", maker.refer(*request, "Storage"),
        ", ", maker.refer(*response, "Storage"), ",\n      ::tfproto::rpc_kind::",
        kinds[(proto->client_streaming ? 1 : 0) + (proto->server_streaming ? 2 : 0)], ">\n      ",
        names.claim(proto->name), '{', string_literal('/' + service.full_name + '/' + proto->name),
        "};\n");
  }
  return text + "};\n";
}

std::string top_level_aliases(const file_info& file, const std::string& storage, bool with_enums) {
  std::string text;
  for (const type_info* type : file.types) {
    if (type->parent != nullptr || (type->message == nullptr && !with_enums)) continue;
    add(text, text.empty() ? "\n" : "", "using ", type->flat_name, " = ", type->cpp_name(),
        type->message != nullptr ? "<" + storage + ">;\n" : ";\n");
  }
  return text;
}

std::string service_aliases(const file_info& file, const std::string& storage) {
  std::string text = "\n";
  for (const service_info& service : file.services) {
    add(text, "using ", service.flat_name, " = ", file.qualifier(), "basic::", service.flat_name,
        '<', storage, ">;\n");
  }
  return text;
}

std::string preamble(const file_info& file, const std::set<std::string>& headers) {
  std::string text = "// Generated by protoc-gen-tfproto from " + string_literal(file.proto->name) +
                     ".\n// Do not edit.\n#pragma once\n\n";
  std::string ours;
  std::string others;
  for (const std::string& header : headers) {
    (header.starts_with("tfproto/") ? ours : others) += include_line(header);
  }
  // A user's schema also serves the one-file build, if that is included first.
  const bool guarded = !file.is_built_in() && !ours.empty();
  return text + (guarded ? "#ifndef TFPROTO_SINGLE_HEADER\n" + ours + "#endif\n" : ours) + others;
}

}  // namespace

std::string write_header(const file_info& file, const std::set<std::string>& open_enums) {
  member_maker maker;
  std::string enums;
  std::string nested_enums;
  std::string tables;
  std::string forward;
  std::string structs;
  const auto add_struct = [&](const type_info& type) {
    add(forward, forward.empty() ? "\n" : "", "template <class Storage>\nstruct ", type.flat_name,
        ";\n");
    structs += struct_writer(type, maker).write();
  };
  for (const type_info* type : file.types) {
    if (type->message != nullptr) {
      add_struct(*type);
      for (const type_info& copy : type->copies) add_struct(copy);
      continue;
    }
    (type->parent != nullptr ? nested_enums : enums) += enum_declaration(*type);
    if (type->parent == nullptr && open_enums.contains(type->full_name)) {
      add(enums, "using enum ", type->flat_name, ";\n");
    }
    tables += enum_table(*type);
  }
  const std::string extensions = foreign_extensions(file, maker);

  std::set<std::string> headers = maker.headers();
  headers.erase(file.header);
  headers.insert("tfproto/reflect/declarations.hpp");
  if (!extensions.empty()) headers.insert("tfproto/wire/extension.hpp");
  for (const std::int32_t index : file.proto->public_dependency) {
    headers.insert(file.imports.at(static_cast<std::size_t>(index))->header);
  }

  const std::string declarations =
      in_namespace(file.cpp_namespace,
                   enums + in_namespace("basic", nested_enums + forward + structs) +
                       top_level_aliases(file, "::tfproto::owning", false) + extensions +
                       in_namespace("view", top_level_aliases(file, "::tfproto::borrowing", true)));
  return preamble(file, headers) + without_macros(declarations + tables);
}

std::string write_services(const file_info& file) {
  member_maker maker;
  std::string structs;
  for (const service_info& service : file.services) structs += service_struct(service, maker);
  // A build knows only of the messages' header, and compiles again what includes that.
  std::set<std::string> headers = maker.headers();
  headers.insert(file.header);
  return preamble(file, headers) +
         without_macros(in_namespace(
             file.cpp_namespace,
             in_namespace("basic", structs) + service_aliases(file, "::tfproto::owning") +
                 in_namespace("view", service_aliases(file, "::tfproto::borrowing"))));
}

std::string write_forwarding(const std::string& header) {
  return "// Generated by protoc-gen-tfproto. Do not edit.\n#pragma once\n\n" +
         include_line(header);
}

std::string write_index(const std::vector<file_info*>& files, const std::string& cpp_namespace) {
  std::string text = "// Generated by protoc-gen-tfproto. Do not edit.\n#pragma once\n\n";
  std::vector<std::string> messages;
  std::vector<std::string> enums;
  for (const file_info* file : files) {
    text += include_line(file->header);
    for (const type_info* type : file->types) {
      if (type->message != nullptr) messages.push_back(type->cpp_name() + "<Storage>");
      if (type->message == nullptr) enums.push_back(type->cpp_name());
    }
  }
  std::string lists;
  add(lists, "\n/// `List` of every message, in the family `Storage`.\n",
      "template <template <class...> class List, class Storage>\nusing all_messages = List<",
      join(messages, "\n    ", ",\n    "), ">;\n",
      "\ntemplate <template <class...> class List>\nusing all_enums = List<",
      join(enums, "\n    ", ",\n    "), ">;\n");
  return text + without_macros(in_namespace(cpp_namespace, lists));
}

}  // namespace generator
