// The checkpoint table, and the two formats of checkpoint above it.
//
// An input is a table, which ends at the first magic number, and then a data shard.
#include <tfproto/io/checkpoint.hpp>

#include <map>
#include <random>

#include "fuzz.hpp"

namespace {

using namespace tfproto;
namespace simd = detail::simd;
using pairs = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view magic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
constexpr std::size_t memory_limit = 1 << 18;

std::pair<std::string_view, std::string_view> split(std::string_view in) {
  const std::size_t at = in.find(magic);
  const std::size_t size = at == std::string_view::npos ? in.size() : at + magic.size();
  return {in.substr(0, size), in.substr(size)};
}

result<pairs> list(std::string_view bytes, std::string_view prefix, bool checked = false) {
  detail::allowance budget(memory_limit);
  const result<detail::table> keys = detail::table::open(bytes, checked, budget);
  if (!keys) return keys.error();
  pairs all;
  const result<void> read =
      keys->scan(prefix, budget, [&](std::string_view key, std::string_view value) {
        all.emplace_back(key, value);
        return result<bool>(true);
      });
  if (!read) return read.error();
  return all;
}

template <class Number>
void append_fixed(std::string& to, Number value) {
  for (std::size_t i = 0; i < sizeof value; ++i) to += static_cast<char>(value >> 8 * i);
}

std::string varint(std::size_t value) {
  char digits[10];
  return {digits, detail::write_varint(digits, value)};
}

/// A table of these sorted pairs, with `each` of them to a block.
std::string build(const pairs& all, std::size_t each) {
  std::string file;
  const auto entry = [](const std::string& key, const std::string& value) {
    return varint(0) + varint(key.size()) + varint(value.size()) + key + value;
  };
  const auto add_block = [&](std::string block) {
    append_fixed(block, std::uint64_t{1} << 32);
    std::string place = varint(file.size()) + varint(block.size());
    block += '\0';
    file += block;
    append_fixed(file, simd::mask_crc32c(simd::crc32c(0, block.data(), block.size())));
    return place;
  };
  std::string block;
  std::string index;
  for (std::size_t i = 0; i < all.size(); ++i) {
    block += entry(all[i].first, all[i].second);
    if ((i + 1) % each == 0 || i + 1 == all.size())
      index += entry(all[i].first, add_block(std::exchange(block, {})));
  }
  std::string footer = add_block({});
  footer += add_block(index);
  footer.resize(40);
  return file.append(footer).append(magic);
}

void check_table(std::string_view bytes, std::size_t dice) {
  const result<pairs> all = list(bytes, {});
  if (!all) return fuzz::require_readable(all.error());
  fuzz::require(std::ranges::adjacent_find(*all, std::greater_equal(), &pairs::value_type::first) ==
                    all->end(),
                "the keys are not in order");
  const result<pairs> checked = list(bytes, {}, true);
  fuzz::require(!checked || *checked == *all, "checksums change what is read");
  if (all->empty()) return;

  const std::string& key = (*all)[dice % all->size()].first;
  const std::string prefix = key.substr(0, dice / 256 % (key.size() + 1));
  pairs expected = *all;
  std::erase_if(expected, [&](const auto& pair) { return !pair.first.starts_with(prefix); });
  const result<pairs> found = list(build(*all, 1 + dice / 65536 % 4), prefix, true);
  fuzz::require(found ? *found == expected : found.error().code() == errc::memory_limit,
                "a scan of a prefix does not find its keys");
  // An index with false bounds may hide keys, but cannot add any.
  const result<pairs> some = list(bytes, prefix);
  fuzz::require(!some || std::ranges::includes(expected, *some), "a scan makes up a key");
}

void check_tensor(const io::checkpoint& opened, const io::checkpoint_entry& entry) {
  arena pool;
  const fuzz::heap_gauge gauge;
  const result<tf::view::TensorProto> view = opened.read(entry.key, pool);
  gauge.require_within(8 * memory_limit);
  if (!view) return fuzz::require_readable(view.error());

  const auto count = static_cast<std::size_t>(fuzz::must(tf::element_count(entry.shape)));
  fuzz::require(view->dtype == entry.dtype && tf::is_compatible(tf::shape_of(*view), entry.shape),
                "a tensor differs from its entry");
  const std::size_t size = tf::dtype_size(entry.dtype);
  fuzz::require(size != 0 ? view->tensor_content.size() == count * size
                          : view->string_val.size() + view->variant_val.size() == count,
                "a tensor does not have its shape's elements");

  const result<tf::TensorProto> copy = opened.read(entry.key);
  if (!copy) return fuzz::require(copy.error().code() == errc::memory_limit, "only a view is read");
  fuzz::require(copy->tensor_content == view->tensor_content &&
                    std::ranges::equal(copy->string_val, view->string_val) &&
                    copy->variant_val.size() == view->variant_val.size(),
                "a copy differs from the view");
}

void check_checkpoint(std::string_view index, std::string_view shard, std::size_t dice) {
  // In the older format, the table stands for a second file too.
  const std::string_view shards[] = {shard.empty() ? index : shard, shard};
  const fuzz::heap_gauge gauge;
  const result<io::checkpoint> opened =
      io::checkpoint::from_bytes(index, std::span(shards).first(shard.empty() ? dice / 8 % 2 : 2),
                                 {.verify_checksums = dice % 8 == 0, .max_memory = memory_limit});
  gauge.require_within(8 * memory_limit);
  if (!opened) return fuzz::require_readable(opened.error());

  const std::span<const io::checkpoint_entry> entries = opened->entries();
  for (const io::checkpoint_entry& entry : entries) {
    fuzz::require(fuzz::must(opened->find(entry.key)).key == entry.key, "a key finds another");
    const std::string_view path = entry.key.substr(0, entry.key.find("/."));
    for (const std::string_view name : {entry.name, path}) {
      if (const auto found = opened->find(name); !found) fuzz::require_readable(found.error());
    }
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(entries.size(), 8); ++i)
    check_tensor(*opened, entries[(dice / 16 + i) % entries.size()]);
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view in = fuzz::chars(data, size);
  const fuzz::exact_copy index(split(in).first);
  if (fuzz::dice(in) % 3 == 0) check_table(index.view(), fuzz::dice(in));
  check_checkpoint(index.view(), split(in).second, fuzz::dice(in));
  return 0;
}

/// A change of length breaks every offset after it, so most mutations are of one key or value, or
/// of the shard, and the table is then built again.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  const auto [index, given_shard] = split(fuzz::chars(data, size));
  result<pairs> all = list(index, {});
  if (!all || all->empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);

  std::string shard(given_shard);
  const auto chosen = all->begin() + static_cast<std::ptrdiff_t>(random() % all->size());
  switch (random() % 8) {
    case 0:
      fuzz::mutate(shard);
      break;
    case 1:
      fuzz::mutate(chosen->first);
      break;
    case 2:
      all->erase(chosen);
      break;
    case 3:
      chosen->second = (*all)[random() % all->size()].second;
      break;
    default:
      fuzz::mutate(chosen->second);
  }
  const std::map<std::string, std::string> sorted(all->begin(), all->end());
  return fuzz::offer(build({sorted.begin(), sorted.end()}, 1 + random() % 32) + shard, data, size,
                     max_size);
}
