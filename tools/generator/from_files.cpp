#include "from_files.hpp"

#include <tfproto/io/replace_file.hpp>

#include <cstdio>

#include "generate.hpp"
#include "naming.hpp"

namespace generator {
namespace {

namespace fs = std::filesystem;

struct request {
  std::vector<fs::path> protos;
  std::vector<fs::path> import_paths;
  fs::path folder;
  fs::path depfile;
  std::string options;
};

request read_arguments(std::span<const std::string> arguments) {
  request asked;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    std::string value;
    // The value is the rest of the word, or else the next word.
    const auto is = [&](const std::string& flag) {
      const std::string joined = flag == "-I" ? flag : flag + '=';
      if (word != flag && !word.starts_with(joined)) return false;
      if (word == flag && ++i == arguments.size()) throw bad_option(flag + " needs a value");
      value = word == flag ? arguments[i] : word.substr(joined.size());
      return true;
    };
    if (is("-I") || is("--proto_path")) {
      asked.import_paths.emplace_back(value);
    } else if (is("--tfproto_out")) {
      asked.folder = value;
    } else if (is("--tfproto_opt")) {
      asked.options.append(asked.options.empty() ? "" : ",").append(value);
    } else if (is("--dependency_out")) {
      asked.depfile = value;
    } else if (word.starts_with('-')) {
      throw bad_option("there is no flag " + word);
    } else {
      asked.protos.emplace_back(word);
    }
  }
  if (asked.folder.empty() || asked.protos.empty())
    throw bad_option("give --tfproto_out=FOLDER and a .proto file");
  return asked;
}

fs::path path_of(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

/// As Make and Ninja read it.
std::string in_depfile(const fs::path& path) {
  std::string word;
  for (const char8_t c : path.generic_u8string()) {
    if (c == ' ' || c == '#' || c == '$') word += c == '$' ? '$' : '\\';
    word += static_cast<char>(c);
  }
  return word;
}

void write_file(const fs::path& path, const std::string& text) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const tfproto::result<void> written = tfproto::io::replace_file(path, text);
  if (!written) throw unsupported(path.string() + ": " + written.error().message());
}

}  // namespace

void generate_from_files(std::span<const std::string> arguments) {
  const request asked = read_arguments(arguments);
  compiled_pool pool;
  std::vector<const tfproto::file_descriptor*> files;
  for (const fs::path& path : asked.protos) {
    const auto added = pool.add_proto_file(path, asked.import_paths);
    if (!added) throw unsupported(added.error().message());
    files.push_back(*added);
  }
  const generated made = generate(pool, files, asked.options);
  for (const std::string& line : made.warnings) std::fprintf(stderr, "%s\n", line.c_str());
  for (const std::vector<header_file>* headers : {&made.files, &made.forwarding}) {
    for (const header_file& header : *headers)
      write_file(asked.folder / path_of(header.path), header.text);
  }
  if (asked.depfile.empty()) return;

  const std::string target = usual_header_path_of(std::string(files.front()->name));
  std::string rule = in_depfile(asked.folder / path_of(target)) + ':';
  for (const tfproto::file_descriptor* file : pool.files()) {
    if (!file->path.empty()) rule += " \\\n  " + in_depfile(fs::absolute(path_of(file->path)));
  }
  write_file(asked.depfile, rule + '\n');
}

}  // namespace generator
