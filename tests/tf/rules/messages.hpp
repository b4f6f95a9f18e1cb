// Messages for the tests, written as text.
#pragma once

#include <doctest/doctest.h>
#include <tfproto/text/read.hpp>
#include <tfproto/text/write.hpp>
#include <tfproto/tf/messages/framework/api_def.hpp>
#include <tfproto/tf/messages/framework/graph.hpp>
#include <tfproto/tf/messages/framework/kernel_def.hpp>

#include <support/bytes.hpp>

namespace tf = tfproto::tf;
using tfproto::borrowing;
using tfproto::errc;
using tfproto::owning;

namespace rules_test {

/// Views stay valid until the program ends.
inline tfproto::arena& lasting_pool() {
  static tfproto::arena lasting;
  return lasting;
}

template <class Message>
Message required(tfproto::result<Message> read) {
  if (!read) FAIL(read.error().message());
  return std::move(*read);
}

template <class Message>
Message parse(std::string_view text) {
  return required(tfproto::from_text<Message>(text, lasting_pool()));
}

/// A file of the corpus, in the text format if its name says so.
template <class Message>
Message load(std::string_view path) {
  const std::string bytes = support::read_file(support::shared_path("corpus/") += path);
  if (path.ends_with(".pbtxt")) return parse<Message>(bytes);
  auto* const kept = static_cast<char*>(lasting_pool().allocate(bytes.size()));
  const std::string_view input(kept, bytes.copy(kept, bytes.size()));
  return required(tfproto::decode<Message>(input, lasting_pool()));
}

/// For comparing messages of either family.
template <class Message>
std::string text_of(const Message& msg) {
  return required(tfproto::to_text(msg, {.single_line = true}));
}

/// No code at all for a value.
template <class T>
errc code_of(const tfproto::result<T>& outcome) {
  return outcome ? errc{} : outcome.error().code();
}

template <class S>
tf::basic::NodeDef<S> parse_node(const std::string& text) {
  return parse<tf::basic::GraphDef<S>>("node {" + text + "}").node[0];
}
template <class S>
tf::basic::OpDef<S> parse_op(const std::string& text) {
  return parse<tf::basic::OpList<S>>("op {" + text + "}").op[0];
}

/// `attr("T", "type: DT_FLOAT")`
inline std::string attr(const std::string& name, const std::string& value) {
  return " attr { key: '" + name + "' value { " + value + " } }";
}

/// `node("sum", "Add", "'a', 'b'")`
inline std::string node(const std::string& name, const std::string& op,
                        const std::string& inputs = "", const std::string& rest = "") {
  return " node { name: '" + name + "' op: '" + op + "' input: [" + inputs + "] " + rest + " }";
}

}  // namespace rules_test
