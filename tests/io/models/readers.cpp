#include "readers.hpp"

#include <array>
#include <cmath>

namespace tfproto::io {
template result<checkpoint> checkpoint::open<0>(const std::filesystem::path&,
                                                const checkpoint_options&);
template result<checkpoint> checkpoint::from_bytes<0>(detail::lasting_bytes,
                                                      detail::list_ref<std::string_view>,
                                                      const checkpoint_options&);
template result<tf::view::TensorProto> checkpoint::read<0>(std::string_view, arena&) const&;
template result<tf::TensorProto> checkpoint::read<0>(std::string_view) const;
}  // namespace tfproto::io

namespace models {
namespace {

namespace tf = tfproto::tf;
using word = std::uint32_t;

/// The first 32 bits of the fractions of the first 64 primes' square or cube roots.
std::array<word, 64> root_fractions(bool cube) {
  std::array<word, 64> fractions{};
  for (word n = 2, found = 0; found < 64; ++n) {
    word divisor = 2;
    while (n % divisor != 0) ++divisor;
    const double root = cube ? std::cbrt(n) : std::sqrt(n);
    if (divisor == n) fractions[found++] = static_cast<word>((root - std::floor(root)) * 0x1p32);
  }
  return fractions;
}

/// By FIPS 180-4.
std::string sha256(std::string bytes) {
  static const std::array<word, 64> added = root_fractions(true);
  static const std::array<word, 64> initial = root_fractions(false);
  const std::uint64_t bits = std::uint64_t{8} * bytes.size();
  bytes += '\x80';
  bytes.append((120 - bytes.size() % 64) % 64, '\0');
  bytes += fixed(tfproto::detail::reverse_bytes(bits));

  std::array<word, 64> state = initial;
  for (std::size_t at = 0; at < bytes.size(); at += 64) {
    word w[64];
    word v[8];
    std::copy_n(state.begin(), 8, v);
    for (std::size_t i = 0; i < 64; ++i) {
      const auto mix = [](word x, int a, int b, word c) {
        return std::rotr(x, a) ^ std::rotr(x, b) ^ c;
      };
      w[i] = i < 16
                 ? tfproto::detail::reverse_bytes(tfproto::detail::load<word>(&bytes[at + 4 * i]))
                 : w[i - 16] + mix(w[i - 15], 7, 18, w[i - 15] >> 3) + w[i - 7] +
                       mix(w[i - 2], 17, 19, w[i - 2] >> 10);
      const word first = v[7] + mix(v[4], 6, 11, std::rotr(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + added[i] + w[i];
      const word second =
          mix(v[0], 2, 13, std::rotr(v[0], 22)) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
      std::copy_backward(v, v + 7, v + 8);
      v[4] += first;
      v[0] = first + second;
    }
    for (std::size_t i = 0; i < 8; ++i) state[i] += v[i];
  }
  std::string digest;
  for (std::size_t i = 0; i < 8; ++i) digest += fixed(tfproto::detail::reverse_bytes(state[i]));
  return support::to_hex(digest);
}

template <class Tensor>
std::string row_of(std::string_view key, const Tensor& tensor) {
  std::string bytes(tensor.tensor_content);
  for (const std::string_view text : tensor.string_val)
    (bytes += fixed<std::uint64_t>(text.size())) += text;
  std::string row(key);
  for (const auto& [name, number] : tfproto::schema<tf::DataType>::values) {
    if (tf::DataType{number} == tensor.dtype) (row += '\t') += name;
  }
  return row + '\t' + tf::to_string(tensor.tensor_shape) + '\t' + sha256(bytes) + '\n';
}

}  // namespace

void check_against(const tfproto::io::checkpoint& saved, const std::string& expected_file) {
  INFO(expected_file);
  const std::string expected = support::read_file(expected_file);
  std::size_t at = expected.find('\n') + 1;
  tfproto::arena pool;
  for (const tfproto::io::checkpoint_entry& entry : saved.entries()) {
    pool.reset();
    const std::string row = row_of(entry.key, saved.read(entry.key, pool).value());
    REQUIRE(row == expected.substr(at, row.size()));
    if (at < 4096) CHECK(row == row_of(entry.key, saved.read(entry.key).value()));
    at += row.size();
  }
  CHECK(at == expected.size());
}

folder::folder() {
  namespace fs = std::filesystem;
  for (int i = 0; path_.empty() || !fs::create_directory(path_); ++i) {
    path_ = fs::temp_directory_path() / ("tfproto_models_" + std::to_string(i));
  }
}

folder::folder(std::string_view sample) : folder() {
  std::filesystem::copy(sample_path(sample), path_, std::filesystem::copy_options::recursive);
}

folder::~folder() {
  std::error_code unused;
  std::filesystem::remove_all(path_, unused);
}

void folder::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::create_directories((*this / name).parent_path());
  std::FILE* const file = tfproto::detail::open_file(*this / name, "wb");
  REQUIRE(file != nullptr);
  CHECK(std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
  std::fclose(file);
}

}  // namespace models
