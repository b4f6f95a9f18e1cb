// Files that are written out of sight, and put in their place once they are whole.
#pragma once

#include <tfproto/detail/io/byte_queue.hpp>
#include <tfproto/detail/io/checkpoint/paths.hpp>
#include <tfproto/io/checkpoint_writer_options.hpp>
#include <tfproto/io/replace_file.hpp>

namespace tfproto::detail::inline TFPROTO_ABI {

TFPROTO_COLD inline error system_error(std::string_view action, const std::error_code& failed) {
  return system_error(action, failed.default_error_condition().value());
}

/// Removes what it can, and follows no link. MinGW's `fs::remove_all` never returns once it meets a
/// file that Windows keeps, such as a mapped one.
inline void remove_tree(const fs::path& path) {
  std::error_code failed;
  if (fs::is_directory(fs::symlink_status(path, failed))) {
    for (fs::directory_iterator at(path, failed); !failed && at != fs::directory_iterator();
         at.increment(failed)) {
      remove_tree(at->path());
    }
  }
  fs::remove(path, failed);
}

}  // namespace tfproto::detail::inline TFPROTO_ABI

namespace tfproto::detail {

/// A private folder beside the output, named like it with a number and `.tmp`. At its end it is
/// removed, and so are the folders above it that it had to make, if they are still empty.
class staging_folder {
 public:
  staging_folder() = default;
  staging_folder(const staging_folder&) = delete;
  staging_folder& operator=(const staging_folder&) = delete;
  ~staging_folder() { discard(); }

  /// `output` is absolute.
  TFPROTO_ABI_TAG result<void> create(const fs::path& output) {
    std::error_code failed;
    for (fs::path above = output.parent_path();
         above.has_relative_path() && !fs::exists(fs::symlink_status(above, failed));
         above = above.parent_path()) {
      made_above_.push_back(above);
    }
    fs::create_directories(output.parent_path(), failed);
    for (int number = 0; number < 1000 && (!failed || failed == std::errc::file_exists); ++number) {
      fs::path name = with_ending(output, "." + std::to_string(number) + ".tmp");
      if (!fs::create_directory(name, failed)) continue;
      // Some file systems have no permissions to set.
      fs::permissions(name, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                      failed);
      path_ = std::move(name);
      return {};
    }
    if (!failed) failed = std::make_error_code(std::errc::file_exists);
    return system_error("cannot create a folder beside the output", failed);
  }

  const fs::path& path() const noexcept { return path_; }

  /// Has the names of the output, and of the folders that were made for it, reach the disk.
  TFPROTO_ABI_TAG void sync_names() const {
    sync_folder(path_.parent_path());
    for (const fs::path& folder : made_above_) sync_folder(folder.parent_path());
  }

  /// For a folder that has come to hold the only copy of something.
  void keep() noexcept { path_.clear(); }

  void discard() {
    std::error_code unused;
    if (!path_.empty()) remove_tree(std::exchange(path_, {}));
    for (const fs::path& folder : std::exchange(made_above_, {})) fs::remove(folder, unused);
  }

 private:
  fs::path path_;
  /// The innermost first.
  std::vector<fs::path> made_above_;
};

/// A new file, written front to back. It may be opened again once it is closed.
class file_output {
 public:
  /// Borrows the options.
  TFPROTO_ABI_TAG result<void> open(const fs::path& path,
                                    const io::checkpoint_writer_options& options) {
    std::FILE* const stream = open_file(path, "wbx");
    if (stream == nullptr) return system_error("cannot create the file");
    static_cast<void>(std::setvbuf(stream, nullptr, _IONBF, 0));
    stream_ = {stream, true};
    options_ = &options;
    size_ = 0;
    return {};
  }

  std::uint64_t size() const noexcept { return size_; }

  TFPROTO_ABI_TAG result<void> write(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, file_piece_size - waiting_.size());
      bytes.remove_prefix(piece.size());
      size_ += piece.size();
      const bool whole = piece.size() == file_piece_size;
      if (!whole && waiting_.append(piece).size() < file_piece_size) break;
      if (const auto sent = send(whole ? piece : waiting_); !sent) return sent;
    }
    return {};
  }

  /// How many bytes `write` takes before it turns to the file.
  std::size_t room() const noexcept { return file_piece_size - waiting_.size(); }

  TFPROTO_ABI_TAG result<void> close() {
    if (const auto sent = send(waiting_); !sent) return sent;
    if ((options_->sync && !sync_file(stream_.get())) || !stream_.close())
      return system_error("cannot write the file");
    return {};
  }

  void abandon() noexcept { stream_.close(); }

 private:
  TFPROTO_ABI_TAG result<void> send(std::string_view bytes) {
    if (!write_bytes(stream_.get(), bytes)) return system_error("cannot write the file");
    waiting_.clear();
    if (options_->on_progress && !options_->on_progress(bytes.size()))
      return error(errc::io, "on_progress has stopped the writing");
    return {};
  }

  stream_handle stream_;
  const io::checkpoint_writer_options* options_ = nullptr;
  std::string waiting_;
  std::uint64_t size_ = 0;
};

}  // namespace tfproto::detail

namespace tfproto::detail::inline TFPROTO_ABI {

/// Calls `use(bytes)`, which returns a `result<void>`, with each piece of the file in turn.
template <class Use>
result<void> for_each_piece_of(const fs::path& path, Use use) {
  std::FILE* const opened = open_file(path, "rb");
  if (opened == nullptr) return system_error("cannot open the file");
  const stream_handle stream(opened, true);
  std::string piece(file_piece_size, '\0');
  for (std::size_t size = piece.size(); size == piece.size();) {
    size = read_bytes(opened, piece);
    if (std::ferror(opened) != 0) return system_error("cannot read the file");
    if (const result<void> used = use(std::string_view(piece.data(), size)); !used) return used;
  }
  return {};
}

inline result<void> rename_file(const fs::path& from, const fs::path& to) {
  std::error_code failed;
  fs::rename(from, to, failed);
  if (failed) return within(name_of_file(to), system_error("cannot put it in place", failed));
  return {};
}

/// A rename asks only the folder for permission, so it would replace what its owner has protected.
inline bool is_read_only(const fs::path& path) noexcept {
  std::error_code unused;
  const fs::file_status status = fs::status(path, unused);
  return fs::exists(status) && (status.permissions() & fs::perms::owner_write) == fs::perms::none;
}

/// Does nothing if `from` does not exist, or the file system has no permissions.
inline void copy_permissions(const fs::path& from, const fs::path& to) noexcept {
  std::error_code unused;
  const fs::file_status status = fs::status(from, unused);
  if (fs::exists(status))
    fs::permissions(to, status.permissions() | fs::perms::owner_write, unused);
}

}  // namespace tfproto::detail::inline TFPROTO_ABI
