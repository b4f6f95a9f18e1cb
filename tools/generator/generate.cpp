#include "generate.hpp"

#include <algorithm>

#include "bounds.hpp"
#include "header.hpp"

namespace generator {

const char* const options_help =
    "  namespace=a::b       encloses the packages, to keep them apart from libprotobuf's classes\n"
    "  using_enum=NAME      opens the top-level enum of this full name with `using enum`\n"
    "  index=PATH           also writes a header that includes the others and lists their types\n"
    "  max_string=[NAME:]N  holds each string in a static_string of N bytes; with NAME, those of\n"
    "                       one package, message or field\n"
    "  max_bytes=[NAME:]N   the same for bytes\n"
    "  max_count=[NAME:]N   holds each list in a static_vector of N values\n"
    "  unbounded=NAME       leaves a package, a message or a field on the heap\n";

namespace {

struct settings {
  std::string outer_namespace;
  std::string index;
  std::set<std::string> open_enums{"tensorflow.DataType"};
  bounds capacities;
};

void take_option(const std::string& option, settings& into) {
  const std::size_t equals = option.find('=');
  const std::string key = option.substr(0, equals);
  const std::string value = equals != std::string::npos ? option.substr(equals + 1) : "";
  bool is_path = !value.empty();
  for (const char c : value) is_path &= c == ':' || is_identifier_part(c);

  if (key == "namespace" && is_path) {
    into.outer_namespace = value.substr(value.starts_with("::") ? 2 : 0);
  } else if (key == "using_enum" && !value.empty()) {
    into.open_enums.insert(value);
  } else if (key == "index" && !value.empty()) {
    into.index = value;
  } else if (!into.capacities.take(key, value)) {
    throw bad_option("cannot use the option " + string_literal(option) + ". The options are:\n" +
                     options_help);
  }
}

settings parse_settings(const std::string& options) {
  settings parsed;
  for (std::size_t start = 0; start < options.size();) {
    const std::size_t end = std::min(options.find(',', start), options.size());
    take_option(options.substr(start, end - start), parsed);
    start = end + 1;
  }
  return parsed;
}

/// A namespace cannot share its name with a function beside it.
void warn_of_package(const file_info& file, std::vector<std::string>& warnings) {
  const std::string outermost = file.cpp_namespace.substr(0, file.cpp_namespace.find(':'));
  if (outermost.empty() || !is_c_library_name(outermost)) return;
  warnings.push_back(string_literal(file.proto->name) + ": warning: the namespace " + outermost +
                     " has the name of a C function or variable, and will not compile where that "
                     "is declared; enclose it with the option namespace=NAME");
}

/// A file's name in a descriptor set, and the index's path, may be any text.
void check_output_paths(const std::vector<header_file>& outputs) {
  std::set<std::filesystem::path> seen;
  for (const header_file& output : outputs) {
    const std::filesystem::path path =
        std::filesystem::path(std::u8string(output.path.begin(), output.path.end()))
            .lexically_normal();
    if (path.has_root_path() || *path.begin() == ".." || !path.has_filename() || path == "." ||
        output.path.find('\0') != std::string::npos) {
      throw unsupported(string_literal(output.path) + " is not a file inside the output folder");
    }
    if (!seen.insert(path).second) {
      throw unsupported("two headers would be written to " + string_literal(output.path));
    }
  }
}

}  // namespace

generated generate(const compiled_pool& pool,
                   std::span<const tfproto::file_descriptor* const> files,
                   const std::string& options) {
  const settings asked = parse_settings(options);
  schema all(pool, asked.outer_namespace);
  std::vector<file_info*> chosen;
  for (const tfproto::file_descriptor* described : files) {
    file_info* const file = &all.files.at(std::string(described->name));
    if (std::ranges::find(chosen, file) == chosen.end()) chosen.push_back(file);
  }
  asked.capacities.apply(all, chosen);

  generated made;
  for (const file_info* file : chosen) {
    warn_of_package(*file, made.warnings);
    const auto add = [&made](const std::string& path, const std::string& usual, std::string text) {
      made.files.push_back({path, std::move(text)});
      if (usual != path) made.forwarding.push_back({usual, write_forwarding(path)});
    };
    const std::string usual = usual_header_path_of(file->proto->name);
    add(file->header, usual, write_header(*file, asked.open_enums));
    if (!file->services.empty())
      add(services_path_of(file->header), services_path_of(usual), write_services(*file));
  }
  if (!asked.index.empty() && !chosen.empty()) {
    made.files.push_back({asked.index, write_index(chosen, chosen.front()->cpp_namespace)});
  }
  check_output_paths(made.files);
  check_output_paths(made.forwarding);
  return made;
}

}  // namespace generator
