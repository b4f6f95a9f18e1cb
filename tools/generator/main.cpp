// protoc-gen-tfproto: speaks plugin.proto with protoc, and hands the work to `generate`. Given
// arguments, it needs no protoc.
#include <tfproto/wire/field_reader.hpp>
#include <tfproto/wire/field_writer.hpp>

#include <cstdio>

#include "from_files.hpp"
#include "generate.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace generator {
namespace {

constexpr const char* plugin_usage =
    "protoc-gen-tfproto is a plugin that protoc runs:\n"
    "  protoc --plugin=PATH/protoc-gen-tfproto --tfproto_out=FOLDER [--tfproto_opt=OPTIONS] "
    "FILE.proto\n"
    "It also runs by itself, with these of protoc's flags:\n"
    "  protoc-gen-tfproto --tfproto_out=FOLDER [--tfproto_opt=OPTIONS] [-I DIR]... "
    "[--dependency_out=FILE] FILE.proto...\n"
    "It writes FOLDER/FILE.tfproto.hpp, and any services to FOLDER/FILE.tfproto.rpc.hpp.\n"
    "Options, with commas between them:\n";

constexpr auto with_length = tfproto::wire_type::length;
constexpr auto flag_type = tfproto::field_type::boolean;
constexpr auto text_type = tfproto::field_type::bytes;

void check_request(const tfproto::result<void>& status) {
  if (!status) throw unsupported("cannot read protoc's request: " + status.error().message());
}

/// Copies a FileDescriptorProto or a DescriptorProto. An older protoc allows names and reserved
/// ranges that the pool refuses, so each message and enum gets
/// deprecated_legacy_json_field_conflicts, and those ranges, which no header shows, are left out.
void copy_leniently(tfproto::field_reader in, bool is_file, tfproto::field_writer& out) {
  while (in.next()) {
    if (in.is(is_file ? 4 : 3, with_length)) {
      copy_leniently(in.nested(), false, out.open(in.number()));
      out.open(7).add<flag_type>(11, true).close().close();
    } else if (in.is(is_file ? 5 : 4, with_length)) {
      out.open(in.number()).add_raw(in.bytes()).open(3).add<flag_type>(6, true).close().close();
    } else if (is_file || !in.is(9, with_length)) {
      out.add_raw(in.raw());
    }
  }
  check_request(in.status());
}

/// Takes a CodeGeneratorRequest.
generated generate_for(const std::string& request) {
  std::vector<std::string_view> names;
  std::string options;
  tfproto::field_writer set;
  tfproto::field_reader in(request);
  while (in.next()) {
    if (in.is(1, with_length)) names.push_back(in.bytes());
    if (in.is(2, with_length)) options = in.bytes();
    if (!in.is(15, with_length)) continue;
    copy_leniently(in.nested(), true, set.open(1));
    set.close();
  }
  check_request(in.status());

  compiled_pool pool({.max_memory = SIZE_MAX});
  const tfproto::result<void> added = pool.add_descriptor_set(set.finish().value());
  if (!added) throw unsupported(added.error().message());
  std::vector<const tfproto::file_descriptor*> files;
  for (const std::string_view name : names) {
    if (files.emplace_back(pool.find_file(name)) == nullptr) {
      throw unsupported(std::string(name) + ": the request does not hold this file");
    }
  }
  return generate(pool, files, options);
}

/// Gives a CodeGeneratorResponse.
std::string respond(const std::string& request) {
  tfproto::field_writer out;
  // It takes proto3's optional fields, and editions from proto2 on. Those after 2024 are let
  // through, so that the pool's error can name the file.
  constexpr auto number_type = tfproto::field_type::int32;
  out.add<number_type>(2, 1 | 2).add<number_type>(3, 998).add<number_type>(4, INT32_MAX);
  try {
    const generated made = generate_for(request);
    for (const std::string& line : made.warnings) std::fprintf(stderr, "%s\n", line.c_str());
    for (const header_file& file : made.files) {
      out.open(15).add<text_type>(1, file.path).add<text_type>(15, file.text).close();
    }
  } catch (const std::exception& problem) {
    out.add<text_type>(1, std::string_view(problem.what()));
  }
  return out.finish().value();
}

/// Gives the exit status.
int run_by_itself(const std::vector<std::string>& arguments) {
  if (arguments[0] == "--help") {
    std::printf("%s%s", plugin_usage, options_help);
    return 0;
  }
  try {
    generate_from_files(arguments);
    return 0;
  } catch (const bad_option& problem) {
    std::fprintf(stderr, "%s\nSee protoc-gen-tfproto --help.\n", problem.what());
    return 2;
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "%s\n", problem.what());
    return 1;
  }
}

}  // namespace
}  // namespace generator

int main(int argc, char** argv) {
  if (argc > 1) return generator::run_by_itself({argv + 1, argv + argc});
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  std::string input;
  char block[65536];
  while (const std::size_t size = std::fread(block, 1, sizeof block, stdin))
    input.append(block, size);

  const std::string output = generator::respond(input);
  if (std::fwrite(output.data(), 1, output.size(), stdout) == output.size() &&
      std::fflush(stdout) == 0) {
    return 0;
  }
  std::perror("protoc-gen-tfproto: cannot write the response");
  return 1;
}
