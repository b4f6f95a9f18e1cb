#include "schema.hpp"

namespace generator {
namespace {

feature_set overridden(feature_set base, const feature_set& by) {
  for (const auto feature : {&feature_set::field_presence, &feature_set::enum_type,
                             &feature_set::repeated_field_encoding, &feature_set::utf8_validation,
                             &feature_set::message_encoding}) {
    if (by.*feature != 0) base.*feature = by.*feature;
  }
  return base;
}

feature_set features_of(const file_proto& file) {
  using f = feature_set;
  if (file.syntax.empty() || file.syntax == "proto2") {
    return {f::explicit_presence, f::closed_enum, f::expanded, f::unchecked_utf8,
            f::length_prefixed};
  }
  if (file.syntax == "proto3") {
    return {f::implicit_presence, f::open_enum, f::packed, f::verify_utf8, f::length_prefixed};
  }
  return overridden(
      {f::explicit_presence, f::open_enum, f::packed, f::verify_utf8, f::length_prefixed},
      file.options.features);
}

std::string joined(const std::string& scope, char separator, const std::string& name) {
  return scope.empty() ? name : scope + separator + name;
}

/// Puts what proto2 and proto3 say by keywords in the terms of editions.
field_info describe(const field_proto& proto, const file_info& file, const std::string& scope,
                    const feature_set& inherited) {
  field_info field{&proto, &file, joined(scope, '.', proto.name), proto.name,
                   overridden(inherited, proto.options.features)};
  feature_set& features = field.features;
  if (proto.label == field_proto::required_label) {
    features.field_presence = feature_set::legacy_required;
  }
  if (proto.proto3_optional || !proto.extendee.empty()) {
    features.field_presence = feature_set::explicit_presence;
  }
  if (proto.type == tfproto::field_type::group) features.message_encoding = feature_set::delimited;
  if (proto.options.packed) {
    features.repeated_field_encoding =
        *proto.options.packed ? feature_set::packed : feature_set::expanded;
  }
  return field;
}

}  // namespace

void refuse(const field_info& field, const std::string& reason) {
  throw unsupported(field.file->proto->name + ": field " + field.full_name + ": " + reason);
}

std::string type_info::cpp_name() const {
  return file->qualifier() + (message != nullptr || parent != nullptr ? "basic::" : "") + flat_name;
}

schema::schema(const std::vector<file_proto>& files, const std::string& outer_namespace) {
  for (const file_proto& proto : files) add_file(proto, outer_namespace);
}

const file_info& schema::file(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) throw unsupported(path + ": the request does not hold this file");
  return found->second;
}

const type_info& schema::type(const std::string& reference, const field_info& user) const {
  const auto found = types_.find(reference);
  if (found == types_.end()) refuse(user, "the request does not hold the type " + reference);
  return found->second;
}

void schema::add_file(const file_proto& proto, const std::string& outer_namespace) {
  file_info& added = files_[proto.name];
  added.proto = &proto;
  added.header = header_path_of(proto.name);
  added.cpp_namespace = namespace_of(proto.package, outer_namespace);
  added.visible.insert(&added);
  for (const std::string& path : proto.dependency) {
    added.visible.insert(file(path).visible.begin(), file(path).visible.end());
  }
  const feature_set features = features_of(proto);
  add_types(added, nullptr, proto.message_type, proto.enum_type, features);
  name_types(added);

  // A struct can have members only for the extensions that its own file knows of.
  const auto add_extension = [&](field_info field) {
    const type_info& extendee = type(field.proto->extendee, field);
    auto& list = extendee.file == &added ? types_.at(field.proto->extendee).fields
                                         : added.foreign_extensions;
    list.push_back(std::move(field));
  };
  for (const field_proto& field : proto.extension) {
    add_extension(describe(field, added, proto.package, features));
  }
  for (const type_info* scope : added.types) {
    if (scope->message == nullptr) continue;
    for (const field_proto& field : scope->message->extension) {
      field_info described = describe(field, added, scope->full_name, scope->features);
      described.local_name = scope->flat_name + "_" + field.name;
      add_extension(std::move(described));
    }
  }
}

void schema::add_types(file_info& file, type_info* parent,
                       const std::vector<message_proto>& messages,
                       const std::vector<enum_proto>& enums, const feature_set& inherited) {
  const auto add = [&](const std::string& name, const feature_set& own, bool listed) -> type_info& {
    const std::string full_name =
        joined(parent != nullptr ? parent->full_name : file.proto->package, '.', name);
    type_info& type = types_["." + full_name];
    type.file = &file;
    type.parent = parent;
    type.full_name = full_name;
    type.features = overridden(inherited, own);
    if (listed) file.types.push_back(&type);
    if (listed && parent != nullptr) parent->nested.push_back(&type);
    return type;
  };

  for (const enum_proto& proto : enums) {
    type_info& type = add(proto.name, proto.options.features, true);
    type.enumeration = &proto;
    scope_names names;
    for (const enum_value_proto& value : proto.value) names.expect(value.name);
    for (const enum_value_proto& value : proto.value) {
      type.enumerators.push_back(names.claim(value.name));
    }
  }
  for (const message_proto& proto : messages) {
    type_info& type = add(proto.name, proto.options.features, !proto.options.map_entry);
    type.message = &proto;
    for (const field_proto& field : proto.field) {
      feature_set features = type.features;
      if (field.oneof_index) {
        const auto index = static_cast<std::size_t>(*field.oneof_index);
        features = overridden(features, proto.oneof_decl.at(index).options.features);
      }
      type.fields.push_back(describe(field, file, type.full_name, features));
    }
    add_types(file, &type, proto.nested_type, proto.enum_type, type.features);
  }
}

/// A name depends only on the file and its imports, so that separate runs of protoc agree on it.
void schema::name_types(file_info& file) {
  scope_names names;
  for (const char* own : {"basic", "view", "Storage"}) names.forbid(own);
  if (file.cpp_namespace.empty()) {
    for (const char* global : {"std", "tfproto", "boost", "main"}) names.forbid(global);
  }
  for (const file_info* other : file.visible) {
    if (other == &file || other->cpp_namespace != file.cpp_namespace) continue;
    for (const type_info* type : other->types) names.forbid(type->flat_name);
  }
  for (const type_info* type : file.types) {
    if (type->parent == nullptr) names.expect(type->name());
  }
  for (const bool nested : {false, true}) {
    for (const type_info* type : file.types) {
      if (nested != (type->parent != nullptr)) continue;
      types_.at("." + type->full_name).flat_name =
          names.claim(joined(nested ? type->parent->flat_name : "", '_', type->name()));
    }
  }
}

}  // namespace generator
