// A short run through the formats and their kernels, for programs that are built in unusual ways.
#pragma once

#include <tfproto/json/types.hpp>
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>
#include <tfproto/tf/tensor.hpp>
#include <tfproto/wire/any.hpp>
#include <tfproto/wire/merge.hpp>
#include <tfproto/wkt/struct.hpp>

namespace sample {

enum class Mood { calm, cross };

struct Note {
  std::string_view text;
  Mood mood{};
  tfproto::oneof<tfproto::alt<"count", 3, std::int64_t>, tfproto::alt<"real", 4, double>> extra;
  tfproto::map_view<std::string_view, std::int32_t> marks;
  tfproto::wkt::view::Any any;
};

/// Each file that includes this gets its own copy, as if it had its own code.
static bool passes() {
  namespace tf = tfproto::tf;
  constexpr std::string_view text =
      "dtype: DT_HALF tensor_shape { dim { size: 12 } } float_val: [1, 2, 3, 4, 5, 6, 7, 8.5] "
      "string_val: 'abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuv' "
      "half_val: [15360, 0, 0, 0, 0, 0, 0, 0, 15360, 15360, 15360, 16384]";
  char memory[16384];
  tfproto::arena pool(memory, sizeof memory);
  const auto tensor = tfproto::from_text<tf::view::TensorProto>(text, pool);
  if (!tensor) return false;

  char wire[1024];
  const auto size = tfproto::encode_to(*tensor, wire);
  const auto back = tfproto::decode<tf::view::TensorProto>(std::string_view(wire, *size), pool);
  float values[12] = {};
  if (!back || !tf::tensor_values_into(*back, values) || values[11] != 2) return false;

  tf::view::TensorProto twice = *back;
  const auto any = tfproto::pack_any(*back);
  if (!any ||
      !tfproto::merge(twice, *tfproto::unpack_any<tf::view::TensorProto>(*any, pool), pool) ||
      twice.half_val.size() != 24) {
    return false;
  }

  tfproto::map_entry<std::string_view, std::int32_t> marks[] = {{"b", 2}, {"a", 1}};
  const Note note{.text = "a line of more than thirty-two bytes, \xc3\xa9",
                  .mood = Mood::cross,
                  .extra = tfproto::choose<"real">(0.1),
                  .marks = decltype(Note::marks)::over(marks),
                  .any = {.type_url = "a/google.protobuf.Value", .value = "\x20\x01"}};
  constexpr auto types = tfproto::types<tfproto::wkt::view::Value>;
  return tfproto::to_json(*back).value_or("").ends_with(",15360,16384]}") &&
         tfproto::to_text(note, {.single_line = true}).value_or("").find("mood: cross real: 0.1") !=
             std::string::npos &&
         tfproto::to_json(note, {.types = types}).value_or("") ==
             "{\"text\":\"a line of more than thirty-two bytes, \xc3\xa9\",\"mood\":\"cross\","
             R"("real":0.1,"marks":{"a":1,"b":2},"any":{"@type":"a/google.protobuf.Value","value":true}})" &&
         note.extra.name() == "real" && !tfproto::decode<Note>("\x0a\x01\xff", pool);
}

}  // namespace sample
