// Random messages against libprotobuf: its DynamicMessage, and its MessageDifferencer.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/field_comparator.h>
#include <google/protobuf/util/message_differencer.h>
#include <tfproto/wire/field_writer.hpp>

#include <random>

#include "support.hpp"

namespace dynamic_oracle_test {

namespace pb = google::protobuf;
using namespace dynamic_support;
using pb::util::MessageDifferencer;
using tfproto::field_label;
using tfproto::field_type;

/// Writes fields in any order, some twice and some unknown. `plan` decides all, except that `slips`
/// changes or drops a value now and then. So two messages of one plan are much alike.
struct random_bytes {
  std::minstd_rand plan;
  std::minstd_rand slips;

  void value(tfproto::field_writer& out, std::uint32_t number, field_type type,
             std::uint64_t seed) {
    const std::int64_t integers[] = {0, 1, 2, 3, -1, 300, INT64_MIN + 5};
    const double reals[] = {0, 1.5, std::nan(""), -2};
    if (type == field_type::float32) {
      out.add<field_type::float32>(number, static_cast<float>(reals[seed % 4]));
    } else if (type == field_type::float64) {
      out.add<field_type::float64>(number, reals[seed % 4]);
    } else if (type == field_type::sfixed32) {
      out.add<field_type::sfixed32>(number, static_cast<std::int32_t>(integers[seed % 7]));
    } else if (type == field_type::fixed64) {
      out.add<field_type::sfixed64>(number, integers[seed % 7]);
    } else if (type == field_type::string || type == field_type::bytes) {
      out.add<field_type::string>(number, std::string(seed % 3, 'x'));
    } else {
      out.add<field_type::int64>(number,
                                 integers[seed % (type == field_type::enumeration ? 6 : 7)]);
    }
  }

  std::string message(const tfproto::message_descriptor& type, int depth) {
    tfproto::field_writer all;
    bool has_flag = false;
    for (auto left = depth < 4 ? plan() % 7 : 0; left != 0; --left) {
      const tfproto::field_descriptor& field = type.fields[plan() % type.fields.size()];
      const std::uint64_t seed = plan() + (slips() % 8 == 0 ? 1 : 0);
      const bool map = field.label == field_label::map;
      // The differencer looks into an Any by rules of its own, as DynamicMessage does into an entry
      // of a closed enum.
      if (field.name == "any" || field.name == "known" || field.name == "doors") continue;
      tfproto::field_writer out;
      if (plan() % 8 == 0 && !type.message_set)
        value(out, 50, plan() % 2 != 0 ? field_type::bytes : field_type::int64, seed);
      // DynamicMessage keeps every entry of a key, so no key comes twice.
      if (map && field.key_type == field_type::boolean && std::exchange(has_flag, true)) continue;
      if (map) out.open(field.number);
      if (map && field.key_type == field_type::string) {
        out.add<field_type::string>(1, std::to_string(plan()));
      } else if (map) {
        out.add<field_type::uint64>(1, field.key_type == field_type::boolean ? plan() % 2 : plan());
      }
      const std::uint32_t number = map ? 2 : field.number;
      if (type.message_set) {
        out.open_group(1).add<field_type::uint32>(2, number);
        out.add<field_type::message>(3, message(field.message_type(), depth + 1)).close();
      } else if (field.type == field_type::message) {
        out.add<field_type::message>(number, message(field.message_type(), depth + 1));
      } else if (field.type == field_type::group) {
        out.add<field_type::group>(number, message(field.message_type(), depth + 1));
      } else {
        value(out, number, field.type, seed);
      }
      if (map) out.close();
      if (slips() % 12 != 0) all.add_raw(out.finish().value());
    }
    return all.finish().value();
  }
};

/// Spells the path of each difference as tfproto does, but for the indices of unknown fields.
struct path_reporter : MessageDifferencer::Reporter {
  using steps = std::vector<MessageDifferencer::SpecificField>;
  std::vector<std::string> paths;

  void note(const steps& all, bool added) {
    std::string path;
    for (const auto& step : all) {
      const pb::FieldDescriptor* field = step.field;
      if (field == nullptr) {
        path += "." + std::to_string(step.unknown_field_number);
      } else if (field->is_extension()) {
        path += "[" + std::string(field->full_name()) + "]";
      } else if (!field->containing_type()->options().map_entry()) {
        path += "." + std::string(field->name());
      }
      if (field != nullptr && field->is_map()) {
        const pb::Message& entry = *(added ? step.map_entry2 : step.map_entry1);
        std::string key;
        pb::TextFormat::PrintFieldValueToString(entry, entry.GetDescriptor()->field(0), -1, &key);
        path += "[" + key + "]";
      } else if (field != nullptr && field->is_repeated()) {
        path += "[" + std::to_string(std::max(step.index, step.new_index)) + "]";
      }
    }
    paths.push_back(path.substr(1));
  }
  void ReportAdded(const pb::Message&, const pb::Message&, const steps& all) override {
    note(all, true);
  }
  void ReportDeleted(const pb::Message&, const pb::Message&, const steps& all) override {
    note(all, false);
  }
  void ReportModified(const pb::Message&, const pb::Message&, const steps& all) override {
    if (all.back().field == nullptr || all.back().field->message_type() == nullptr)
      note(all, false);
  }
};

TEST_CASE("random messages get libprotobuf's bytes, and its differences") {
  pb::FileDescriptorSet files;
  REQUIRE(files.ParseFromString(shapes_pool().to_descriptor_set()));
  pb::DescriptorPool pool;
  for (const pb::FileDescriptorProto& file : files.file()) REQUIRE(pool.BuildFile(file) != nullptr);
  pb::DynamicMessageFactory factory(&pool);
  const pb::Message& blank = *factory.GetPrototype(pool.FindMessageTypeByName("shapes.Graph"));

  std::size_t met = 0;
  for (unsigned seed = 1; seed <= 1500; ++seed) {
    CAPTURE(seed);
    std::string bytes[2];
    std::unique_ptr<pb::Message> theirs[2];
    for (const unsigned side : {0U, 1U}) {
      bytes[side] = random_bytes{std::minstd_rand(seed), std::minstd_rand(2 * seed + side)}.message(
          graph_type(), 0);
      theirs[side].reset(blank.New());
      REQUIRE(theirs[side]->ParsePartialFromString(bytes[side]));
      std::string canonical;
      {
        pb::io::StringOutputStream stream(&canonical);
        pb::io::CodedOutputStream out(&stream);
        out.SetSerializationDeterministic(true);
        REQUIRE(theirs[side]->SerializePartialToCodedStream(&out));
      }
      const auto ours =
          tfproto::dynamic_message::decode(graph_type(), bytes[side], {.allow_partial = true});
      REQUIRE(support::to_hex(ours.value().encode({.allow_partial = true}).value()) ==
              support::to_hex(canonical));
      REQUIRE(ours->encode().has_value() == theirs[side]->IsInitialized());
    }

    path_reporter wanted;
    pb::util::DefaultFieldComparator comparator;
    comparator.set_treat_nan_as_equal(true);
    MessageDifferencer differencer;
    differencer.set_field_comparator(&comparator);
    differencer.ReportDifferencesTo(&wanted);
    differencer.Compare(*theirs[0], *theirs[1]);
    std::vector<std::string> paths;
    for (const tfproto::difference& it :
         tfproto::differences(graph_type(), bytes[0], bytes[1]).value()) {
      const bool indexed = it.field == nullptr && it.path.ends_with(']');
      paths.push_back(indexed ? it.path.substr(0, it.path.rfind('[')) : it.path);
    }
    const auto joined = [](std::vector<std::string>& all) {
      std::sort(all.begin(), all.end());
      std::string text;
      for (const std::string& path : all) text += path + ' ';
      return text;
    };
    REQUIRE(joined(paths) == joined(wanted.paths));
    met += paths.size();
  }
  CHECK(met > 1000);
}

}  // namespace dynamic_oracle_test
