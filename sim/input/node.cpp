#include "sim/input/node.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <optional>
#include <utility>

#include "sim/input/numbers.h"

namespace systolab {
namespace {

constexpr std::array<std::string_view, 5> byte_units{"B", "KiB", "MiB", "GiB", "TiB"};

// The number that `text` starts with, which is then removed from it.
std::optional<double> take_number(std::string& text) {
  std::erase(text, '_');
  if (text.starts_with('+')) text.erase(0, 1);
  std::string_view rest = text;
  const std::optional<double> value = take_double(rest);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  text.erase(0, text.size() - rest.size());
  return value;
}

double number_in(const Node& node, std::string_view expected) {
  std::string rest = node.as_text();
  const std::optional<double> value = take_number(rest);
  if (!value || !rest.empty()) {
    node.fail(
        "`{}` is not {}{}", node.text, expected,
        rest.starts_with(',') ? "; write it without commas, and any fraction with a point" : "");
  }
  return *value;
}

}  // namespace

Node Node::scalar(std::string text, bool quoted) {
  Node node = of_kind(Kind::scalar);
  node.text = std::move(text);
  node.quoted = quoted;
  return node;
}

Node Node::of_kind(Kind kind) {
  Node node;
  node.kind = kind;
  return node;
}

std::string Node::where() const {
  std::string place = source ? source->name : "default";
  if (line > 0) place += fmt::format(":{}", line);
  return path.empty() ? place : place + ": " + path;
}

InputError Node::error(const std::string& problem) const {
  InputError located("{}: {}", where(), problem);
  located.place_length = path.empty() ? where().size() + 2 : where().size() - path.size();
  return located;
}

const Node* Node::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  const auto item = std::ranges::find(items, name, &Node::key);
  return item == items.end() ? nullptr : &*item;
}

Node* Node::find(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).find(name));
}

const Node& Node::at(std::string_view name) const {
  entries();
  const Node* item = find(name);
  if (item == nullptr) fail("`{}` is missing; add it", name);
  return *item;
}

void Node::allow_only(const Names& names) const {
  for (const Node& item : entries()) {
    if (std::ranges::find(names, item.key) == names.end()) {
      item.fail("unknown key; {}", suggest(item.key, names));
    }
  }
}

const std::vector<Node>& Node::entries() const {
  if (!is_map()) {
    fail("expected keys with values, as in `{{key: value}}`{}",
         text.find(':') != std::string::npos ? "; a colon needs a space after it" : "");
  }
  return items;
}

Node& Node::set(std::string_view name, Node value) {
  kind = Kind::map;
  value.key = name;
  if (Node* old = find(name)) return *old = std::move(value);
  return items.emplace_back(std::move(value));
}

Node& Node::reach(std::string_view dotted) {
  const std::size_t dot = dotted.find('.');
  const std::string_view name = dotted.substr(0, dot);
  Node* child = find(name);
  if (child == nullptr) child = &set(name, {});
  return dot == std::string_view::npos ? *child : child->reach(dotted.substr(dot + 1));
}

const std::vector<Node>& Node::as_list() const {
  if (!is_list()) fail("expected a list, as in `[a, b]`");
  return items;
}

const std::string& Node::as_text() const {
  if (kind == Kind::null) fail("has no value; give one, or remove the key");
  if (!is_scalar()) fail("expected a single value, not a {}", is_list() ? "list" : "map");
  return text;
}

Count Node::as_integer(Count least, Count most) const {
  const double value = number_in(*this, "a whole number");
  if (value != std::floor(value)) fail("`{}` is not a whole number", text);
  if (value < static_cast<double>(least) || value > static_cast<double>(most)) {
    fail("{} is out of range; use {} to {}", text, least, most);
  }
  return static_cast<Count>(value);
}

double Node::as_number(double least, double most) const {
  const double value = number_in(*this, "a number");
  if (value < least || value > most)
    fail("{} is out of range; use {:g} to {:g}", text, least, most);
  return value;
}

bool Node::as_bool() const {
  constexpr std::array words{"true", "false", "yes", "no", "on", "off"};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (boost::iequals(as_text(), words[i])) return i % 2 == 0;
  }
  fail("`{}` is neither `true` nor `false`; use one of those", text);
}

// For an SRAM, kB and MB mean powers of two too.
Count Node::as_bytes(Count least, Count most) const {
  std::string unit = as_text();
  std::optional<double> bytes = take_number(unit);
  boost::trim(unit);
  if (boost::iequals(unit, "bytes") || unit.empty()) unit = "B";
  const auto known = std::ranges::find_if(byte_units, [&](std::string_view name) {
    const std::string letter(name.substr(0, 1));
    return boost::iequals(unit, name) || boost::iequals(unit, letter) ||
           boost::iequals(unit, letter + "B");
  });
  if (!bytes || known == byte_units.end()) {
    fail("`{}` is not a size; write one such as `4096`, `256 KiB` or `1.5 MiB`", text);
  }
  *bytes = std::floor(std::ldexp(*bytes, 10 * static_cast<int>(known - byte_units.begin())));
  if (*bytes < static_cast<double>(least) || *bytes > static_cast<double>(most)) {
    fail("{} is out of range; use {} to {}", text, bytes_text(least), bytes_text(most));
  }
  return static_cast<Count>(*bytes);
}

std::filesystem::path Node::as_path() const {
  return source ? source->folder / as_text() : std::filesystem::path(as_text());
}

std::size_t Node::as_choice(const Names& names) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (boost::iequals(as_text(), names[i])) return i;
  }
  const std::string mend = suggest(text, names);
  if (mend.starts_with("use")) fail("unknown value `{}`; {}", text, mend);
  fail("unknown value `{}`; {} The choices are: {}", text, mend, join(names));
}

std::string bytes_text(Count bytes) {
  std::size_t unit = 0;
  for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < byte_units.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", bytes, byte_units[unit]);
}

}  // namespace systolab
