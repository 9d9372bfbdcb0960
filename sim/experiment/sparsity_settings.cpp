#include "sim/experiment/sparsity_settings.h"

#include <boost/algorithm/string.hpp>

#include "sim/input/lines.h"

namespace systolab {
namespace {

std::pair<Count, Count> read_pair(const Node& node, const char* separators, Count most,
                                  const char* form) {
  const std::size_t mark = node.as_text().find_first_of(separators);
  if (mark == std::string::npos) node.fail("`{}` is not {}", node.text, form);
  return {part_of(node, node.text.substr(0, mark), node.path).as_integer(1, most),
          part_of(node, node.text.substr(mark + 1), node.path).as_integer(1, most)};
}

}  // namespace

void read_pattern(const Node& node, Experiment& experiment) {
  if (node.is_map() && node.items.size() == 1) node.fail("write N:M without a space, as in `2:4`");
  if (boost::iequals(node.as_text(), "dense") || boost::iequals(node.text, "none")) return;
  const auto [kept, block] =
      read_pair(node, ":", 64, "a pattern; write `dense`, or N:M as in `2:4`");
  if (kept > block)
    node.fail("{} of {} weights cannot be kept; write the smaller number first", kept, block);
  if (kept < block) experiment.sparsity.pattern = {kept, block};
}

void read_block(const Node& node, Experiment& experiment) {
  SparsitySettings& sparsity = experiment.sparsity;
  if (boost::iequals(node.as_text(), "none")) return;
  const ArrayConfig& array = experiment.machine.array;
  std::tie(sparsity.block_channels, sparsity.block_filters) =
      boost::iequals(node.text, "auto")
          ? std::pair(round_up(array.rows, sparsity.pattern.block), array.cols)
          : read_pair(node, "xX", 1 << 20,
                      "a block; write `none`, `auto`, or channels x filters as in `16x32`");
  if (sparsity.block_channels % sparsity.pattern.block != 0)
    node.fail("a block's channels must be a multiple of the pattern's {}", sparsity.pattern.block);
}

void read_dense_layers(const Node& node, Experiment& experiment) {
  experiment.sparsity.dense_layers = node.is_list() ? node.items : std::vector{node};
  for (const Node& name : experiment.sparsity.dense_layers) name.as_text();
}

}  // namespace systolab
