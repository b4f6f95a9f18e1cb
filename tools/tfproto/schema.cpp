// tfproto schema
#include <tfproto/text/proto.hpp>

#include <set>

#include "built_in.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "problems.hpp"

namespace tool {

void schema(const schema_options& options) {
  if (options.list != options.type.empty()) throw usage_error("give a message's name, or --list");
  output out(options.output);
  if (options.list) {
    std::set<std::string_view> names;
    for (const tfproto::message_type* type : built_in_types()) names.insert(type->full_name());
    for (const std::string_view name : names) out(std::string(name) + "\n");
  } else {
    out(expect(tfproto::to_proto(find_type(options.type).descriptor()), options.type));
  }
  out.commit();
}

}  // namespace tool
