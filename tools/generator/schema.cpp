#include "schema.hpp"

#include <tfproto/wire/decode.hpp>

namespace generator {
namespace {

std::string joined(const std::string& scope, char separator, const std::string& name) {
  return scope.empty() ? name : scope + separator + name;
}

/// A name depends only on the file and its imports, so that separate runs agree on it. Returns
/// the names that are then taken in its namespace.
scope_names name_types(file_info& file) {
  scope_names names;
  for (const char* own : {"basic", "view", "Storage"}) names.forbid(own);
  if (file.cpp_namespace.empty()) {
    for (const char* global : {"std", "tfproto", "boost", "main"}) names.forbid(global);
  }
  std::set<const file_info*> seen;
  for (std::vector<const file_info*> left = file.imports; !left.empty();) {
    const file_info* other = left.back();
    left.pop_back();
    if (!seen.insert(other).second) continue;
    left.insert(left.end(), other->imports.begin(), other->imports.end());
    if (other->cpp_namespace != file.cpp_namespace) continue;
    for (const type_info* type : other->types) names.forbid(type->flat_name);
  }
  for (const type_info* type : file.types) {
    if (type->parent == nullptr) names.expect(type->name);
  }
  for (const bool nested : {false, true}) {
    for (type_info* type : file.types) {
      if (nested != (type->parent != nullptr)) continue;
      type->flat_name = names.claim(joined(nested ? type->parent->flat_name : "", '_', type->name));
    }
  }
  return names;
}

}  // namespace

void refuse(const field_info& field, const std::string& reason) {
  throw unsupported(field.file->proto->name + ": field " + field.full_name + ": " + reason);
}

std::string type_info::cpp_name() const {
  return file->qualifier() + (message != nullptr || parent != nullptr ? "basic::" : "") + flat_name;
}

schema::schema(const compiled_pool& pool, const std::string& outer_namespace) : pool_(pool) {
  // The pool has held the files to its limits.
  const std::string bytes = pool.to_descriptor_set();
  tfproto::result<file_set> read = tfproto::decode<file_set>(bytes, {.max_memory = SIZE_MAX});
  if (!read) throw unsupported("cannot read the schema: " + read.error().message());
  set_ = std::move(*read);
  for (const file_proto& proto : set_.file) add_file(proto, outer_namespace);
}

void schema::add_file(const file_proto& proto, const std::string& outer_namespace) {
  file_info& added = files[proto.name];
  added.proto = &proto;
  added.header = header_path_of(proto.name);
  added.cpp_namespace = namespace_of(proto.package, outer_namespace);
  for (const std::string& path : proto.dependency) added.imports.push_back(&files.at(path));
  add_types(added, nullptr, proto.message_type, proto.enum_type);
  scope_names names = name_types(added);
  add_fields(added);
  add_services(added, names);
}

void schema::add_services(file_info& file, scope_names& names) const {
  for (const field_info& field : file.foreign_extensions) names.forbid(field.local_name);
  for (const service_proto& service : file.proto->service) {
    service_info& added = file.services.emplace_back();
    added.full_name = joined(file.proto->package, '.', service.name);
    added.flat_name = names.claim(service.name);
    for (const method_proto& method : service.method) {
      const auto type_named = [&](std::string_view name) {
        const auto found = types_.find(name.substr(1));
        if (found != types_.end()) return &found->second;
        throw unsupported(file.proto->name + ": method " + added.full_name + '.' + method.name +
                          ": " + std::string(name.substr(1)) + " belongs to a map");
      };
      added.methods.push_back(
          {&method, type_named(method.input_type), type_named(method.output_type)});
    }
  }
}

void schema::add_types(file_info& file, type_info* parent,
                       const std::vector<message_proto>& messages,
                       const std::vector<enum_proto>& enums) {
  const auto add = [&](const std::string& name) -> type_info& {
    const std::string full_name =
        joined(parent != nullptr ? parent->full_name : file.proto->package, '.', name);
    type_info& type = types_[full_name];
    type.file = &file;
    type.parent = parent;
    type.name = name;
    type.full_name = full_name;
    file.types.push_back(&type);
    if (parent != nullptr) parent->nested.push_back(&type);
    return type;
  };

  for (const enum_proto& proto : enums) {
    type_info& type = add(proto.name);
    type.enumeration = pool_.find_enum(type.full_name);
    scope_names names;
    for (const auto& value : type.enumeration->values) names.expect(std::string(value.name));
    for (const auto& value : type.enumeration->values) {
      type.enumerators.push_back(names.claim(std::string(value.name)));
    }
  }
  for (const message_proto& proto : messages) {
    if (proto.options.map_entry) continue;
    type_info& type = add(proto.name);
    type.proto = &proto;
    type.message = pool_.find_message(type.full_name);
    add_types(file, &type, proto.nested_type, proto.enum_type);
  }
}

field_info schema::describe(const field_proto& proto, const tfproto::field_descriptor& described,
                            const file_info& file, const std::string& scope) const {
  field_info made{&proto, &described, &file, joined(scope, '.', proto.name), proto.name};
  const auto type_named = [&](std::string_view full_name) {
    const auto found = types_.find(full_name);
    if (found == types_.end()) refuse(made, std::string(full_name) + " belongs to a map");
    return &found->second;
  };
  if (described.enum_type != nullptr) made.held = type_named(described.enum_type->full_name);
  if (described.message_type != nullptr) made.held = type_named(described.message_type().full_name);
  if (described.extension) made.extendee = type_named(std::string_view(proto.extendee).substr(1));
  return made;
}

void schema::add_fields(file_info& file) {
  for (type_info* type : file.types) {
    if (type->message == nullptr) continue;
    for (const field_proto& field : type->proto->field) {
      const auto* described = type->message->find(static_cast<std::uint32_t>(field.number));
      type->fields.push_back(describe(field, *described, file, type->full_name));
    }
  }

  std::map<std::string_view, const tfproto::field_descriptor*> extensions;
  for (const auto& it : pool_.find_file(file.proto->name)->extensions) extensions[it.name] = &it;
  const auto add_extension = [&](const field_proto& field, const std::string& scope,
                                 const std::string& prefix) {
    field_info made = describe(field, *extensions.at(joined(scope, '.', field.name)), file, scope);
    made.local_name = joined(prefix, '_', field.name);
    // A struct can have members only for the extensions that its own file knows of.
    auto& list = made.extendee->file == &file ? types_.at(made.extendee->full_name).fields
                                              : file.foreign_extensions;
    list.push_back(std::move(made));
  };
  for (const field_proto& field : file.proto->extension) {
    add_extension(field, file.proto->package, "");
  }
  for (const type_info* scope : file.types) {
    if (scope->message == nullptr) continue;
    for (const field_proto& field : scope->proto->extension) {
      add_extension(field, scope->full_name, scope->flat_name);
    }
  }
}

}  // namespace generator
