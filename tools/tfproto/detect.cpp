#include "detect.hpp"

#include <tfproto/core/text_encoding.hpp>
#include <tfproto/wire/fit.hpp>

#include <algorithm>

#include "built_in.hpp"
#include "problems.hpp"

namespace tool {
namespace {

using tfproto::detail::fit;
using tfproto::detail::fitter;

constexpr std::string_view file_types[] = {
    "GraphDef",       "SavedModel",     "MetaGraphDef",    "TensorProto",     "OpList",
    "KernelList",     "ApiDefs",        "Example",         "SequenceExample", "ConfigProto",
    "CostGraphDef",   "RunMetadata",    "StepStats",       "Summary",         "Event",
    "GraphDebugInfo", "FingerprintDef", "CheckpointState", "PredictRequest",  "PredictResponse",
};

/// Skips a byte order mark, white space and comments.
std::string_view first_words(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\f\v"), text.size()));
    if (!text.starts_with('#')) return text;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

}  // namespace

format detect_format(std::string_view name, std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 65536);
  const std::string_view words = first_words(head);
  const format written = words.starts_with('{') ? format::json : format::text;
  if (name.ends_with(".json")) return format::json;
  for (const std::string_view ending : {".pbtxt", ".txtpb", ".textproto", ".prototxt"}) {
    if (name.ends_with(ending)) return written;
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return format::text;
  const auto is_control = [](unsigned char c) { return c < 0x20 && (c < '\t' || c > '\r'); };
  if (words.empty() || std::any_of(head.begin(), head.end(), is_control)) {
    return head.starts_with('#') && words.empty() ? format::text : format::binary;
  }
  // A short binary message can be all printable. Text has a colon or a brace in its first field.
  return words.find_first_of(":{<") != std::string_view::npos ? written : format::binary;
}

type_list detect_binary_type(std::string_view bytes) {
  type_list best;
  std::int64_t best_score = 1;
  for (const std::string_view name : file_types) {
    const tfproto::message_type& type = find_type(name);
    const std::int64_t score = fitter::measure(type.descriptor(), bytes).score();
    if (score > best_score) best.clear();
    if (score >= best_score) best.push_back(&type);
    best_score = std::max(best_score, score);
  }
  return best;
}

type_list detect_written_type(std::string_view text) {
  std::string_view key = first_words(text);
  if (key.starts_with('{')) key = first_words(key.substr(1));
  if (key.starts_with('"')) key.remove_prefix(1);
  key = {key.begin(),
         std::find_if_not(key.begin(), key.end(), tfproto::detail::is_identifier_part)};

  type_list types;
  for (const std::string_view name : file_types) {
    const tfproto::message_type& type = find_type(name);
    const auto fields = type.descriptor().fields;
    if (std::any_of(fields.begin(), fields.end(), [&](const tfproto::field_descriptor& field) {
          return field.name == key || field.json_name == key;
        })) {
      types.push_back(&type);
    }
  }
  return types;
}

const tfproto::message_type* contradict(const tfproto::message_type& claimed,
                                        std::string_view bytes) {
  const fit own = fitter::measure(claimed.descriptor(), bytes);
  if (own.unknown + own.broken == 0) return nullptr;
  for (const tfproto::message_type* type : detect_binary_type(bytes)) {
    // A few fields fit many types by chance.
    const fit other = fitter::measure(type->descriptor(), bytes);
    if (other.perfect() && other.known >= 6 && other.known > 2 * own.score()) return type;
  }
  return nullptr;
}

const tfproto::message_type& choose_type(type_list types, const std::string& name) {
  // Every Example is also a SequenceExample that has only a context.
  if (std::count(types.begin(), types.end(), &find_type("Example")) != 0) {
    std::erase(types, &find_type("SequenceExample"));
  }
  if (types.size() == 1) return *types.front();
  std::string text = name + ": cannot tell which message this is";
  for (std::size_t i = 0; i < types.size() && types.size() <= 4; ++i) {
    text += i == 0 ? ": it could be " : " or ";
    text += types[i]->full_name();
  }
  throw input_error(text + "; name it with --type");
}

}  // namespace tool
