// The checkpoint reader, compiled once for all of these tests, and what they share.
#pragma once

#include <tfproto/io/checkpoint.hpp>

#include "forge.hpp"

namespace tfproto::io {
extern template result<checkpoint> checkpoint::open<0>(const std::filesystem::path&,
                                                       const checkpoint_options&);
extern template result<checkpoint> checkpoint::from_bytes<0>(detail::lasting_bytes,
                                                             detail::list_ref<std::string_view>,
                                                             const checkpoint_options&);
extern template result<tf::view::TensorProto> checkpoint::read<0>(std::string_view, arena&) const&;
extern template result<tf::TensorProto> checkpoint::read<0>(std::string_view) const;
}  // namespace tfproto::io

namespace models {

/// Checks every key, dtype, shape and hash against an .expected.tsv file.
void check_against(const tfproto::io::checkpoint& saved, const std::string& expected_file);

/// A folder that is removed with all that is in it.
class folder {
 public:
  folder();
  /// Starts as a copy of one in tests/data/models.
  explicit folder(std::string_view sample);
  folder(const folder&) = delete;
  folder& operator=(const folder&) = delete;
  ~folder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const {
    return path_ / tfproto::detail::path_from_utf8(name);
  }
  void write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace models
