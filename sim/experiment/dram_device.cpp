#include "sim/experiment/dram_device.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>

#include "sim/input/builtin.h"

namespace systolab {
namespace {

using D = DramDevice;

struct WholeEntry {
  std::string_view name;
  Count D::*field;
  Count least, most;
};
constexpr Count most_clocks = 1'000'000;
constexpr std::array whole_entries = std::to_array<WholeEntry>({
    {"bank_groups", &D::bank_groups, 1, 32},
    {"banks_per_group", &D::banks_per_group, 1, 32},
    {"rows", &D::rows, 1, Count{1} << 22},
    {"row_bytes", &D::row_bytes, 1, Count{1} << 17},
    {"burst_bytes", &D::burst_bytes, 1, 4096},
    {"burst_clocks", &D::burst_clocks, 1, 1024},
    {"CL", &D::CL, 0, most_clocks},
    {"CWL", &D::CWL, 0, most_clocks},
    {"tRCD", &D::tRCD, 0, most_clocks},
    {"tRP", &D::tRP, 0, most_clocks},
    {"tRAS", &D::tRAS, 0, most_clocks},
    {"tRTP", &D::tRTP, 0, most_clocks},
    {"tWR", &D::tWR, 0, most_clocks},
    {"tCCD_S", &D::tCCD_S, 0, most_clocks},
    {"tCCD_L", &D::tCCD_L, 0, most_clocks},
    {"tRRD_S", &D::tRRD_S, 0, most_clocks},
    {"tRRD_L", &D::tRRD_L, 0, most_clocks},
    {"tWTR_S", &D::tWTR_S, 0, most_clocks},
    {"tWTR_L", &D::tWTR_L, 0, most_clocks},
    {"tFAW", &D::tFAW, 0, most_clocks},
    {"tRTRS", &D::tRTRS, 0, most_clocks},
    {"tRFC", &D::tRFC, 0, most_clocks},
    {"tREFI", &D::tREFI, 1, 1'000'000'000},
    {"request_queue", &D::request_queue, 1, 1024},
    {"bank_queue", &D::bank_queue, 1, 256},
    {"chips", &D::chips, 1, 1024},
});

struct RealEntry {
  std::string_view name;
  double D::*field;
  double least;
};
constexpr std::array real_entries = std::to_array<RealEntry>({
    {"tCK_ns", &D::tCK_ns, 0.01},
    {"VDD_v", &D::VDD_v, 0},
    {"IDD0_ma", &D::IDD0_ma, 0},
    {"IDD2N_ma", &D::IDD2N_ma, 0},
    {"IDD3N_ma", &D::IDD3N_ma, 0},
    {"IDD4R_ma", &D::IDD4R_ma, 0},
    {"IDD4W_ma", &D::IDD4W_ma, 0},
    {"IDD5AB_ma", &D::IDD5AB_ma, 0},
    {"io_pj_per_bit", &D::io_pj_per_bit, 0},
});

constexpr EnumArray<AddressField, std::string_view, 5> field_names{
    {"row", "bank", "group", "column", "channel"}};

// With `whole`, every entry must be there.
void read_entries(const Node& map, bool whole, DramConfig& config) {
  if (map.entries().empty() && !whole) return;
  Names known{"address_mapping"};
  for (const WholeEntry& entry : whole_entries) known.push_back(entry.name);
  for (const RealEntry& entry : real_entries) known.push_back(entry.name);
  map.allow_only(known);

  const auto find = [&](std::string_view name) { return whole ? &map.at(name) : map.find(name); };
  DramDevice& device = config.device;
  for (const WholeEntry& entry : whole_entries) {
    if (const Node* node = find(entry.name))
      device.*entry.field = node->as_integer(entry.least, entry.most);
  }
  for (const RealEntry& entry : real_entries) {
    if (const Node* node = find(entry.name))
      device.*entry.field = node->as_number(entry.least, 1e5);
  }
  if (const Node* node = find("address_mapping"))
    config.address_mapping = read_address_mapping(*node);

  if (device.row_bytes % device.burst_bytes != 0)
    map.fail("row_bytes must be a multiple of burst_bytes");
  if (const Count least = 2 * (device.tRP + device.tRFC + device.tRCD); device.tREFI < least) {
    map.fail("refresh would take more than half of the time; make tREFI at least {}", least);
  }
  if (std::min({device.IDD4R_ma, device.IDD4W_ma, device.IDD5AB_ma}) < device.IDD3N_ma) {
    map.fail(
        "IDD4R_ma, IDD4W_ma and IDD5AB_ma include the standby current; make each at least "
        "IDD3N_ma");
  }
}

}  // namespace

void read_dram_device(const Node& name, const Node& overrides, DramConfig& config) {
  static std::map<std::string, DramConfig> builtin;  // a sweep asks for the same one many times
  DramConfig read;
  if (const auto known = builtin.find(name.as_text()); known != builtin.end()) {
    read = known->second;
  } else {
    read_entries(dram_devices.load(name, {"ideal", "fixed"}), true, read);
    if (dram_devices.find(name.text)) builtin[name.text] = read;
  }
  read_entries(overrides, false, read);
  config.device = read.device;
  config.address_mapping = read.address_mapping;
}

AddressMapping read_address_mapping(const Node& node) {
  std::vector<std::string> names;
  boost::split(names, node.as_text(), boost::is_any_of("-"));
  std::vector<AddressField> fields;
  for (const std::string& name : names) {
    Node part = node;
    part.text = name;
    fields.push_back(part.as_enum(field_names));
  }
  if (std::ranges::count(fields, AddressField::channel) == 0)
    fields.push_back(AddressField::channel);
  AddressMapping mapping{AddressField::row, AddressField::bank, AddressField::group,
                         AddressField::column, AddressField::channel};
  if (!std::ranges::is_permutation(fields, mapping)) {
    node.fail(
        "name each of row, bank, group and column once, and channel if you like, as in "
        "`row-bank-group-column`");
  }
  std::ranges::copy(fields, mapping.begin());
  return mapping;
}

std::string address_mapping_text(const AddressMapping& mapping) {
  Names names;
  for (const AddressField field : mapping) names.push_back(field_names[field]);
  return join(names, "-");
}

}  // namespace systolab
