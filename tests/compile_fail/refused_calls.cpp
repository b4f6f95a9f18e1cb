// Calls that would dangle, or read as something they are not. Each is refused, and its safe form is
// not.
#include <tfproto/tfproto.hpp>

namespace {

namespace io = tfproto::io;
namespace tf = tfproto::tf;

/// `Call` is a generic lambda that is valid only where its body is.
template <class Object, class Call>
constexpr bool needs_a_variable(Call /*call*/) {
  return std::is_invocable_v<Call, const Object&> && !std::is_invocable_v<Call, Object>;
}
#define CALL(...) [](auto&& x) -> decltype(void(__VA_ARGS__)) {}
#define X static_cast<decltype(x)>(x)

static_assert(needs_a_variable<io::file>(CALL(X.bytes())));
static_assert(needs_a_variable<io::checkpoint>(CALL(X.entries())));
static_assert(needs_a_variable<io::checkpoint>(CALL(X.find("a"))));
static_assert(needs_a_variable<io::checkpoint>(CALL(X.read("a", std::declval<tfproto::arena&>()))));
static_assert(needs_a_variable<io::saved_model>(CALL(X.message())));
static_assert(needs_a_variable<io::saved_model>(CALL(X.meta_graphs())));
static_assert(needs_a_variable<io::saved_model>(CALL(X.find_meta_graph())));
static_assert(needs_a_variable<io::saved_model>(CALL(X.find_meta_graph({"serve"}))));
static_assert(needs_a_variable<std::string>(CALL(io::record_reader::from_bytes(X))));
static_assert(needs_a_variable<tf::NodeDef>(CALL(tf::get_attr<std::string_view>(X, "a"))));
static_assert(needs_a_variable<tf::NodeDef>(CALL(tf::get_attr<const tf::TensorProto*>(X, "a"))));
static_assert(needs_a_variable<tf::NodeDef>(CALL(tf::get_attr_or(X, "a", std::string_view()))));
static_assert(!needs_a_variable<tf::NodeDef>(CALL(tf::get_attr<std::string>(X, "a"))));
static_assert(needs_a_variable<tfproto::wkt::Any>(CALL(tfproto::unpack_any<tf::view::NodeDef>(X))));
static_assert(needs_a_variable<tfproto::wkt::Any>(CALL(
    tfproto::unpack_any<tf::view::NodeDef>(X, std::declval<tfproto::arena&>(), {.max_depth = 5}))));
static_assert(needs_a_variable<tfproto::result<bool>>(CALL(static_cast<bool>(X))));

template <class Step, class Value>
constexpr bool logs = requires(io::event_writer& log) { log.scalar("loss", Step(), Value()); };
static_assert(logs<int, double> && logs<std::int64_t, int> && !logs<float, int>);

// A string is a path to `open`, and never the file's bytes.
static_assert(!std::is_constructible_v<io::record_reader, std::string&>);

}  // namespace

int main() {}
