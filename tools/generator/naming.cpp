#include "naming.hpp"

#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace generator {
namespace {

constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class compl concept const consteval constexpr constinit const_cast continue"
    " contract_assert co_await co_return co_yield decltype default delete do double dynamic_cast"
    " else enum explicit export extern false float for friend goto if inline int long mutable"
    " namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq ";

// Common macros. Users' code spells these names with an underscore, and all others without, so the
// list never changes. It need not: macros.hpp keeps every other macro out of the way.
constexpr std::string_view macros =
    " NULL EOF BUFSIZ errno stdin stdout stderr NAN INFINITY HUGE HUGE_VAL DOMAIN SING OVERFLOW"
    " UNDERFLOW TLOSS PLOSS M_E M_PI PI INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX SIZE_MAX "
    "CHAR_BIT"
    " INT8_MIN INT8_MAX INT16_MIN INT16_MAX INT32_MIN INT32_MAX INT64_MIN INT64_MAX UINT8_MAX"
    " UINT16_MAX UINT32_MAX UINT64_MAX FLT_MIN FLT_MAX DBL_MIN DBL_MAX RAND_MAX PATH_MAX NAME_MAX"
    " UID_MAX GID_MAX PAGE_SIZE EXIT_SUCCESS EXIT_FAILURE SEEK_SET SEEK_CUR SEEK_END BIG_ENDIAN"
    " LITTLE_ENDIAN PDP_ENDIAN BYTE_ORDER EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG EBADF EAGAIN"
    " ENOMEM EACCES EFAULT EBUSY EEXIST ENODEV ENOTDIR EISDIR EINVAL ENOSPC EPIPE EDOM ERANGE "
    "ENOSYS"
    " ENOTSUP ETIMEDOUT ECANCELED EOVERFLOW SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS"
    " SIGFPE SIGKILL SIGSEGV SIGPIPE SIGALRM SIGTERM SIGSTOP SIGUSR1 SIGUSR2 st_atime st_ctime"
    " st_mtime linux unix i386 sun mips sparc DEBUG NDEBUG WIN32 WIN64 UNICODE TRUE FALSE YES NO "
    "nil"
    " ERROR NO_ERROR NOERROR OPTIONAL IN OUT DELETE CONST VOID IGNORE INFINITE ABSOLUTE RELATIVE"
    " TRANSPARENT OPAQUE ALTERNATE WINDING STRICT CALLBACK PASCAL NEAR FAR THIS PURE SYNCHRONIZE"
    " DIFFERENCE near far small interface GetMessage SendMessage PostMessage GetObject CreateFile"
    " DeleteFile CopyFile MoveFile GetUserName GetClassName StartService signals slots emit foreach"
    " forever ";

using mapping = std::pair<std::string_view, std::string_view>;

constexpr mapping built_in_packages[] = {
    {"google.protobuf", "tfproto::wkt"}, {"tensorflow", "tfproto::tf"}, {"tsl", "tfproto::tsl"}};

constexpr mapping built_in_folders[] = {
    {"google/protobuf/", "tfproto/wkt/"},
    {"tensorflow/core/", "tfproto/tf/messages/"},
    {"tensorflow/python/", "tfproto/tf/messages/"},
    {"tensorflow_serving/apis/", "tfproto/tf/messages/serving/"},
    {"xla/tsl/", "tfproto/tf/messages/tsl/"},
    {"tsl/", "tfproto/tf/messages/tsl/"},
};

std::string stem_of(const std::string& proto_path) {
  return proto_path.substr(0, proto_path.size() - (proto_path.ends_with(".proto") ? 6 : 0));
}

}  // namespace

bool is_identifier_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool is_reserved(const std::string& name) {
  const std::string word = " " + name + " ";
  return keywords.find(word) != std::string_view::npos ||
         macros.find(word) != std::string_view::npos;
}

bool is_c_library_name(const std::string& name) {
#ifdef _WIN32
  // A debug or static build has not loaded this library.
  static const HMODULE runtime = LoadLibraryA("ucrtbase.dll");
  return name == "main" || GetProcAddress(runtime, name.c_str()) != nullptr;
#else
  return name == "main" || dlsym(RTLD_DEFAULT, name.c_str()) != nullptr;
#endif
}

std::string scope_names::claim(const std::string& name) {
  std::string chosen = name;
  while (is_reserved(chosen) || taken_.contains(chosen) ||
         (chosen != name && expected_.contains(chosen))) {
    chosen += '_';
  }
  taken_.insert(chosen);
  return chosen;
}

std::string namespace_of(std::string_view package, const std::string& outer) {
  std::string rest = package.empty() ? "" : std::string(package) + ".";
  std::string path = outer;
  for (const auto& [root, space] : built_in_packages) {
    if (!rest.starts_with(std::string(root) + ".")) continue;
    path = space;
    rest.erase(0, root.size() + 1);
    break;
  }
  for (std::size_t dot = 0; (dot = rest.find('.')) != std::string::npos; rest.erase(0, dot + 1)) {
    scope_names parts;
    if (path.empty()) parts.forbid("std");
    path += (path.empty() ? "" : "::") + parts.claim(rest.substr(0, dot));
  }
  return path;
}

std::string usual_header_path_of(const std::string& proto_path) {
  return stem_of(proto_path) + ".tfproto.hpp";
}

std::string header_path_of(const std::string& proto_path) {
  const std::string stem = stem_of(proto_path);
  for (const auto& [from, to] : built_in_folders) {
    if (stem.starts_with(from)) return std::string(to) + stem.substr(from.size()) + ".hpp";
  }
  return usual_header_path_of(proto_path);
}

std::string services_path_of(const std::string& header) {
  return header.substr(0, header.rfind('.')) + ".rpc.hpp";
}

std::string string_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte >= 0x7f) {
      literal += '\\';
      for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (byte >> shift & 7));
      continue;
    }
    // Two question marks could begin a trigraph.
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) literal += '\\';
    literal += c;
  }
  return literal + '"';
}

}  // namespace generator
