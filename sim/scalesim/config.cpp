#include "sim/scalesim/config.h"

#include <boost/algorithm/string/predicate.hpp>

#include "models/dataflow/systolic/systolic_model.h"
#include "sim/input/lines.h"
#include "sim/input/yaml.h"

namespace systolab::scalesim {
namespace {

constexpr PerOperand<std::string_view> operand_keys{{"Ifmap", "Filter", "Ofmap"}};

constexpr PerOperand<const char*> usual_offsets{{"0", "10000000", "20000000"}};

// No key is in two sections, so the sections are passed over.
class Entries {
 public:
  explicit Entries(const std::filesystem::path& file) : file_(file.string()) {
    for_each_line(file, [&](const Node& line) {
      const std::string text = part_of(line, line.text, "").text;
      if (text.empty() || text.find_first_of("[#;") == 0) return;
      const std::size_t mark = text.find_first_of(":=");
      if (mark == std::string::npos) line.fail("expected `Key: value`, or a [section]");
      const std::string key = part_of(line, text.substr(0, mark), "").text;
      if (find(key) != unread_.end()) line.fail("{} is given twice; keep one", key);
      const std::size_t comment = std::min(text.find(" #", mark), text.find(" ;", mark));
      Node& value =
          unread_.emplace_back(part_of(line, text.substr(0, comment).substr(mark + 1), key));
      std::erase(value.text, '"');
    });
  }

  Node take(const std::string& key, const char* otherwise = nullptr) {
    const auto entry = find(key);
    if (entry == unread_.end() && otherwise != nullptr) return Node::scalar(otherwise);
    if (entry == unread_.end())
      throw InputError("{}: {} is missing; add it, or mend its spelling", file_, key);
    Node value = *entry;
    unread_.erase(entry);
    return value;
  }

  bool has(const std::string& key) { return find(key) != unread_.end(); }
  const std::vector<Node>& unread() const { return unread_; }

 private:
  std::vector<Node>::iterator find(const std::string& key) {
    return std::ranges::find_if(unread_,
                                [&](const Node& entry) { return boost::iequals(entry.key, key); });
  }

  std::string file_;
  std::vector<Node> unread_;
};

}  // namespace

Config read_config(const std::filesystem::path& file) {
  Entries entries(file);
  Config config;
  const bool is_version_1 = entries.has("IfmapSramSz");
  const Node name = entries.take("run_name");
  config.run_name = name.text;
  if (name.text.find_first_not_of('.') == std::string::npos ||
      name.text.find('/') != std::string::npos)
    name.fail("`{}` cannot name the reports' folder; give a name without `/`", name.text);
  config.rows = entries.take("ArrayHeight").as_integer(1, 4096);
  config.cols = entries.take("ArrayWidth").as_integer(1, 4096);
  config.dataflow = systolic_dataflows()[entries.take("Dataflow").as_choice({"ws", "os", "is"})];
  for (const Operand operand : all_operands) {
    const std::string key(operand_keys[operand]);
    // Version 1 of SCALE-Sim had no unit in the key's name.
    std::string size = key + "SramSz";
    if (!entries.has(size) || entries.has(size + "kB")) size += "kB";
    config.sram_kib[operand] = entries.take(size).as_integer(1, Count{1} << 30);
    config.offsets[operand] =
        entries.take(key + "Offset", usual_offsets[operand]).as_integer(0, Count{1} << 52);
  }
  // Nor had it stalls, or this key. A `USER` under another name is this key misspelt.
  const bool asks_for_stalls = std::ranges::any_of(
      entries.unread(), [](const Node& entry) { return boost::iequals(entry.text, "USER"); });
  if (entries.take("InterfaceBandwidth", is_version_1 && !asks_for_stalls ? "CALC" : nullptr)
          .as_choice({"CALC", "USER"}) == 1) {
    Node bandwidth = entries.take("Bandwidth");
    const std::size_t comma = bandwidth.text.find(',');
    if (comma != std::string::npos) config.idle.emplace_back("Bandwidth after its first number");
    bandwidth.text = bandwidth.text.substr(0, comma);
    config.bandwidth = bandwidth.as_integer(1, 1'000'000);
  }
  config.sparsity = entries.take("SparsitySupport", "false").as_bool();
  for (const Node& entry : entries.unread()) config.idle.push_back(entry.key);
  return config;
}

Node Config::machine(bool with_scratchpads) const {
  std::string yaml = fmt::format("base: textbook\narray: {{rows: {}, cols: {}, dataflow: {}}}\n",
                                 rows, cols, dataflow->name());
  if (with_scratchpads) {
    yaml += fmt::format("scratchpad: {{input: {} KiB, weight: {} KiB, output: {} KiB}}\n",
                        sram_kib.items[0], sram_kib.items[1], sram_kib.items[2]);
  }
  if (bandwidth > 0)
    yaml +=
        fmt::format("dram: {{device: fixed, bytes_per_cycle: {}, latency_cycles: 0}}\n", bandwidth);
  return parse_value(yaml, "", {"the .cfg file", {}});
}

}  // namespace systolab::scalesim
