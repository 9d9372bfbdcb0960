#include <boost/algorithm/string.hpp>

#include "sim/compiler/written/text.h"
#include "sim/experiment/dataflow_settings.h"
#include "sim/input/lines.h"

namespace systolab {
namespace {

using Verb = ParsedCommand::Verb;
constexpr std::size_t most_commands = 50'000;

// Spaces around `=` and `:` mean nothing, but for the one after a label.
std::vector<std::string> words_of(const Node& line) {
  std::vector<std::string> pieces;
  std::vector<std::string> words;
  boost::split(pieces, boost::to_lower_copy(line.text.substr(0, line.text.find('#'))),
               boost::is_any_of(" \t,"));
  for (const std::string& piece : pieces) {
    if (piece.empty()) continue;
    const bool continues =
        !words.empty() && (piece[0] == '=' || piece[0] == ':' || words.back().ends_with('=') ||
                           (words.size() > 1 && words.back().ends_with(':')));
    (continues ? words.back() : words.emplace_back()) += piece;
  }
  return words;
}

void read_range(const Node& range, Loop loop, const Box& size, ParsedCommand& line) {
  const std::size_t colon = range.text.find(':');
  if (colon == std::string::npos)
    range.fail("`{}` is not a range; write FIRST:END, as in `0:32`, which ends before 32",
               range.text);
  const Count first =
      part_of(range, range.text.substr(0, colon), range.key).as_integer(0, size[loop] - 1);
  line.tile.first[loop] = first;
  line.tile.extent[loop] =
      part_of(range, range.text.substr(colon + 1), range.key).as_integer(first + 1, size[loop]) -
      first;
  line.named[loop] = true;
}

// The words after the verb, as a map. Only `after` may come more than once.
Node fields_of(std::span<const std::string> words, ParsedCommand& line) {
  Node fields = part_of(line.origin, "", "");
  fields.kind = Node::Kind::map;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    const std::string key = word.substr(0, equals);
    if (equals == std::string::npos && key != "add")
      line.origin.fail("`{}` is not KEY=VALUE, as in `m=0:32` or `at=0`", word);
    const Node value = part_of(line.origin, word.substr(equals + 1), key);
    if (fields.find(key) != nullptr) value.fail("this is given twice; keep one");
    key == "after" ? line.after.push_back(value.text) : void(fields.set(key, value));
  }
  return fields;
}

ParsedCommand read_line(const Node& origin, std::span<const std::string> words, const Box& size) {
  constexpr std::size_t most_words = 64;
  if (words.size() > most_words) origin.fail("a command has at most {} words", most_words);
  ParsedCommand line{origin};
  line.tile.extent = size;
  const auto take = [&](const char* what) {
    if (words.empty()) origin.fail("{} is missing, as in `load input m=0:32 at=0`", what);
    Node word = part_of(origin, words[0], "");
    words = words.subspan(1);
    return word;
  };
  if (words[0].ends_with(':')) line.label = boost::erase_tail_copy(take("a label").text, 1);
  line.verb = static_cast<Verb>(take("the command").as_choice({"load", "compute", "store"}));
  const bool computes = line.verb == Verb::compute;
  if (line.verb == Verb::load) {
    line.operand =
        static_cast<Operand>(take("what to load").as_choice({"input", "weight", "sums"}));
    line.partial = line.operand == Operand::output;
  } else if (!computes) {
    line.partial = take("what to store").as_choice({"output", "sums"}) == 1;
  }

  const Node fields = fields_of(words, line);
  Names keys = computes ? Names{"input", "weight", "output", "add", "dataflow", "pack", "after"}
                        : Names{"at", "after"};
  for (const Loop loop : all_loops) {
    if (!computes && !indexes(loop, line.operand)) continue;
    const Node* range = fields.find(loop_name(loop, size));
    if (range != nullptr) read_range(*range, loop, size, line);
    if (range != nullptr || size[loop] > 1) keys.push_back(loop_name(loop, size));
  }
  fields.allow_only(keys);
  for (const Operand operand : all_operands) {
    if (computes || operand == line.operand)
      line.addresses[operand] =
          fields.at(computes ? operand_names[operand] : "at").as_bytes(0, Count{1} << 40);
  }
  if (const Node* add = fields.find("add")) line.adds = add->text == "add" || add->as_bool();
  if (const Node* dataflow = fields.find("dataflow")) line.dataflow = read_dataflow(*dataflow);
  if (const Node* pack = fields.find("pack")) line.pack = pack->as_integer(1, size[Loop::group]);
  return line;
}

}  // namespace

std::vector<ParsedCommand> read_commands(const std::filesystem::path& file, const Box& size) {
  std::vector<ParsedCommand> lines;
  for_each_line(file, [&](const Node& text) {
    const std::vector<std::string> words = words_of(text);
    if (words.empty()) return;
    if (lines.size() == most_commands)
      text.fail("this is past the limit of {} commands; use larger tiles", most_commands);
    lines.push_back(read_line(text, words, size));
  });
  if (lines.empty())
    throw InputError(
        "{}: there are no commands; --save-commands FILE writes the mapper's, to start from",
        file.string());
  return lines;
}

}  // namespace systolab
