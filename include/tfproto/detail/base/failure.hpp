// Builds an error where it happens, and its path while the calls unwind.
#pragma once

#include <tfproto/core/error.hpp>
#include <tfproto/detail/base/bytes.hpp>

#include <initializer_list>

namespace tfproto::detail::inline TFPROTO_ABI {

/// Text from the input, to be shown in quotes: shortened, and with nothing a terminal acts on.
struct quoted {
  std::string_view text;
};

/// One part of an error's cause.
class error_part {
 public:
  constexpr error_part(const char* text) noexcept : error_part(std::string_view(text)) {}
  constexpr error_part(std::string_view text) noexcept : data_(text.data()), value_(text.size()) {}
  constexpr error_part(quoted input) noexcept
      : data_(input.text.data()), value_(input.text.size()), form_(form::input) {}
  template <class T>
    requires std::is_integral_v<T>
  constexpr error_part(T number) noexcept
      : value_(portable_cast<std::uint64_t>(+number)),
        form_(std::is_signed_v<T> ? form::signed_number : form::number) {}

  TFPROTO_COLD void print(text_cursor& out) const noexcept {
    if (form_ == form::literal) return out.put(text());
    if (form_ == form::input) return print_quoted(out);
    const bool negative = form_ == form::signed_number && value_ >> 63 != 0;
    if (negative) out.put("-");
    out.put(negative ? 0 - value_ : value_);
  }

 private:
  enum class form : std::uint8_t { literal, input, number, signed_number };

  std::string_view text() const noexcept { return {data_, portable_cast<std::size_t>(value_)}; }

  TFPROTO_COLD void print_quoted(text_cursor& out) const noexcept {
    constexpr std::size_t longest = 96;
    std::size_t shown = 0;
    out.put("\"");
    for (const char c : text()) {
      if (shown >= longest) {
        out.put("...");
        break;
      }
      const std::uint8_t byte = byte_at(&c);
      char escape[] = {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
      std::string_view spelling(escape, 4);
      if (byte >= 0x20 && byte < 0x7f) {
        escape[1] = c;
        spelling = c == '"' || c == '\\' ? std::string_view(escape, 2) : std::string_view(&c, 1);
      }
      out.put(spelling);
      shown += spelling.size();
    }
    out.put("\"");
  }

  const char* data_ = nullptr;
  std::uint64_t value_;
  form form_ = form::literal;
};

/// Room for one error. `fail` comes first; the functions that return null do so for callers that
/// report failure by a null cursor. clang-cl does not convert that null to a pointer where an
/// argument depends on a template parameter, so such a caller returns `nullptr` itself.
class failure {
 public:
  /// Only the sizes are set, so that adding to the path stays in bounds with or without `fail`.
  failure() noexcept { error_.cause_size_ = error_.path_size_ = 0; }
  explicit failure(const error& so_far) noexcept : error_(so_far) {}

  TFPROTO_COLD std::nullptr_t fail(errc code, std::uint64_t offset,
                                   std::initializer_list<error_part> cause) noexcept {
    error_ = error(code, {}, offset);
    return add_to_cause(cause);
  }

  TFPROTO_COLD std::nullptr_t add_to_cause(std::initializer_list<error_part> more) noexcept {
    text_cursor out{error_.cause_ + error_.cause_size_, error_.cause_ + error::cause_capacity};
    for (const error_part& part : more) part.print(out);
    error_.cause_size_ = static_cast<std::uint8_t>(out.next - error_.cause_);
    return nullptr;
  }

  TFPROTO_COLD std::nullptr_t fail(const error& reason) noexcept {
    return error_ = reason, nullptr;
  }

  /// Puts a field's name, or the number of an unknown field, before the path.
  TFPROTO_COLD std::nullptr_t in_field(error_part name) noexcept { return prepend("", name, ""); }
  /// Puts an index or a map key before the path.
  TFPROTO_COLD std::nullptr_t in_element(error_part key) noexcept { return prepend("[", key, "]"); }

  void set_code(errc code) noexcept { error_.code_ = code; }
  void set_offset(std::uint64_t offset) noexcept { error_.offset_ = offset; }

  /// Derives the line and column from the offset.
  TFPROTO_COLD void locate_in(std::string_view text) noexcept {
    error_.line_ = 1;
    error_.column_ = 1;
    const std::size_t start = begins_with(text, "\xef\xbb\xbf") ? 3 : 0;
    for (std::size_t i = start; i < text.size() && i < error_.offset_; ++i) {
      if (text[i] == '\n' || (text[i] == '\r' && (i + 1 == text.size() || text[i + 1] != '\n'))) {
        ++error_.line_;
        error_.column_ = 1;
      } else if ((byte_at(&text[i]) & 0xc0) != 0x80) {
        ++error_.column_;
      }
    }
  }

  const error& reason() const noexcept { return error_; }

 private:
  TFPROTO_COLD std::nullptr_t prepend(std::string_view open, error_part step,
                                      std::string_view close) noexcept {
    constexpr std::size_t capacity = error::path_capacity;
    constexpr std::size_t half = (capacity - 3) / 2;
    char joined[2 * capacity];
    text_cursor out{joined, joined + capacity};
    out.put(open);
    step.print(out);
    out.put(close);
    if (error_.path_size_ != 0 && error_.path_[0] != '[') out.put(".");
    out.end += capacity;
    out.put(error_.path());

    const std::size_t size = bytes_between(joined, out.next);
    out = {error_.path_, error_.path_ + capacity};
    out.put({joined, size <= capacity ? size : half});
    if (size > capacity) {
      out.put("...");
      out.put({joined + size - half, half});
    }
    error_.path_size_ = static_cast<std::uint8_t>(out.next - error_.path_);
    return nullptr;
  }

  error error_;
};

TFPROTO_COLD inline error make_error(errc code, std::initializer_list<error_part> cause,
                                     std::uint64_t offset = error::no_offset) noexcept {
  failure made;
  made.fail(code, offset, cause);
  return made.reason();
}

}  // namespace tfproto::detail::inline TFPROTO_ABI
