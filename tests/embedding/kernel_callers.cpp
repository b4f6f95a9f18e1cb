// Calls of every kind, for kernel_callers.py. It is compiled with -mavx2, and never run.
#include <tfproto/tfproto.hpp>

namespace tf = tfproto::tf;
namespace io = tfproto::io;

namespace tfproto {
/// Lacks the mark on purpose, so that the search has something to find.
inline bool unmarked_caller(std::string_view text) {
  return decode<tf::TensorShapeProto>(text).has_value();
}
}  // namespace tfproto

namespace {

template <class T, class... Arena>
bool formats(std::string_view in, Arena&... pool) {
  auto msg = tfproto::decode<T>(in, pool...);
  return tfproto::merge(*msg, in, pool...) && tfproto::encode(*msg) &&
         tfproto::encode_delimited(*msg) && tfproto::encoded_size(*msg) && tfproto::to_json(*msg) &&
         tfproto::from_json<T>(in, pool...) && tfproto::to_text(*msg) &&
         tfproto::from_text<T>(in, pool...) && tfproto::pack_any(*msg) &&
         tfproto::delimited_reader(in).next<T>(pool...) && io::load_bytes<T>(in, pool...);
}

}  // namespace

bool calls(std::string_view in, const std::filesystem::path& path, tfproto::arena& pool) {
  const std::vector<float> values(8);
  const auto tensor = tf::make_tensor(values, {8});
  const auto model = io::checkpoint::open(path);
  auto records = io::record_reader::open(path);
  auto writer = io::record_writer::open(path);
  auto events = io::event_writer::open(path);
  return tfproto::unmarked_caller(in) && formats<tf::TensorProto>(in) &&
         formats<tf::view::Example>(in, pool) && formats<tfproto::wkt::Any>(in) &&
         tf::tensor_values<float>(*tensor) && tf::make_tensor(values, {8}, pool) &&
         model->read(in) && records->next<tf::TensorProto>() && writer->write(*tensor) &&
         events->scalar(in, 0, 1.0) && io::detect_file(path);
}
