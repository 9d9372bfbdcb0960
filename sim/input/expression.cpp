#include "sim/input/expression.h"

#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <cmath>
#include <limits>
#include <variant>

#include "sim/input/numbers.h"

namespace systolab {
namespace {

// What an expression gives: a number that was computed, or a word or parameter as it was written.
class Value {
 public:
  Value(double number) : held_(number) {}
  Value(Node written) : held_(std::move(written)) {}

  Node node() const {
    const double* number = std::get_if<double>(&held_);
    return number ? Node::scalar(fmt::format("{}", *number)) : std::get<Node>(held_);
  }

  // Throws an InputError for a word, and for a result that is not finite.
  double number() const {
    const double* number = std::get_if<double>(&held_);
    if (number != nullptr && std::isfinite(*number)) return *number;
    return node().as_number(std::numeric_limits<double>::lowest(),
                            std::numeric_limits<double>::max());
  }

  // Words are the same in any letter case, as choices are, and numbers however they are written.
  bool operator==(const Value& other) const {
    const std::optional<double> own = number_if_any();
    const std::optional<double> others = other.number_if_any();
    return own && others ? own == others : boost::iequals(node().as_text(), other.node().as_text());
  }

 private:
  std::optional<double> number_if_any() const {
    if (const double* number = std::get_if<double>(&held_)) return *number;
    std::string_view text = std::get<Node>(held_).as_text();
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const std::optional<double> number = take_double(text);
    return text.empty() ? number : std::nullopt;
  }

  std::variant<double, Node> held_;
};

// comparison = sum [("==" | "!=" | "<" | "<=" | ">" | ">=") sum]
// sum        = product {("+" | "-") product}
// product    = atom {("*" | "/") atom}
// atom       = number | word | function "(" comparison ["," comparison] ")" | "(" comparison ")"
class Parser {
 public:
  Parser(const Node& node, const Parameters& parameters)
      : node_(node), parameters_(parameters), rest_(node.text) {}

  Node expand() {
    Node result = node_;
    result.text.clear();
    while (!rest_.empty()) {
      const bool at_start = rest_.size() == node_.text.size();
      if (rest_.front() != '$') {
        result.text += rest_.front();
        rest_.remove_prefix(1);
        continue;
      }
      rest_.remove_prefix(1);
      Node value = rest_.starts_with('(') ? atom(0).node() : parameter(word());
      if (at_start && rest_.empty() && value.source) {  // errors then point to where it was set
        value.key = node_.key;
        return value;
      }
      result.text += value.as_text();
    }
    return result;
  }

  Node whole() {
    Node value = comparison(0).node();
    if (!take("") || !rest_.empty())
      node_.fail("`{}` needs an operator before `{}`", node_.text, rest_);
    return value;
  }

 private:
  static constexpr int most_depth = 32;

  bool take(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  // Dots belong to a name only inside an expression.
  std::string_view word(bool with_dots = false) {
    const auto end = std::ranges::find_if(rest_, [&](unsigned char c) {
      return std::isalnum(c) == 0 && c != '_' && (c != '.' || !with_dots);
    });
    const std::string_view text = rest_.substr(0, end - rest_.begin());
    rest_.remove_prefix(text.size());
    return text;
  }

  const Node& parameter(std::string_view name) const {
    if (const auto found = parameters_.find(name); found != parameters_.end()) return found->second;
    Names known;
    for (const auto& entry : parameters_) known.push_back(entry.first);
    node_.fail("unknown parameter `{}`; {}", name, suggest(name, known));
  }

  Value comparison(int depth) {
    const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
    Value left = sum(depth);
    if (take("<=")) return truth(left.number() <= sum(depth).number());
    if (take(">=")) return truth(left.number() >= sum(depth).number());
    if (take("<")) return truth(left.number() < sum(depth).number());
    if (take(">")) return truth(left.number() > sum(depth).number());
    if (take("==")) return truth(left == sum(depth));
    if (take("!=")) return truth(left != sum(depth));
    return left;
  }

  Value sum(int depth) {
    Value value = product(depth);
    for (bool add = false; (add = take("+")) || take("-");)
      value = value.number() + (add ? 1 : -1) * product(depth).number();
    return value;
  }

  Value product(int depth) {
    Value value = atom(depth);
    for (bool times = false; (times = take("*")) || take("/");) {
      const double operand = atom(depth).number();
      if (!times && operand == 0) node_.fail("`{}` divides by zero", node_.text);
      value = times ? value.number() * operand : value.number() / operand;
    }
    return value;
  }

  Value atom(int depth) {
    if (depth > most_depth) node_.fail("`{}` nests more than {} deep", node_.text, most_depth);
    if (take("(")) {
      Value value = comparison(depth + 1);
      if (!take(")")) node_.fail("`{}` needs a `)` before `{}`", node_.text, rest_);
      return value;
    }
    if (take("'")) {
      const std::string_view text = word();
      if (!take("'")) node_.fail("`{}` lacks a closing quote", node_.text);
      return Node::scalar(std::string(text));
    }
    if (!rest_.empty() && std::isalpha(static_cast<unsigned char>(rest_.front())) == 0) {
      const std::optional<double> literal = take_double(rest_);
      if (!literal) node_.fail("`{}` needs a number or a name at `{}`", node_.text, rest_);
      return *literal;
    }
    const std::string_view name = word(true);
    if (!take("(")) return parameter(name);
    const double argument = comparison(depth + 1).number();
    const double second = take(",") ? comparison(depth + 1).number() : argument;
    if (!take(")")) node_.fail("`{}` needs a `)` before `{}`", node_.text, rest_);
    if (name == "max") return std::max(argument, second);
    if (name == "min") return std::min(argument, second);
    if (name == "pow") return std::pow(argument, second);
    if (name == "round") return std::round(argument);
    if (name == "ceil") return std::ceil(argument);
    if (name == "floor") return std::floor(argument);
    node_.fail("unknown function `{}`; use round, ceil, floor, min, max or pow", name);
  }

  const Node& node_;
  const Parameters& parameters_;
  std::string_view rest_;
};

}  // namespace

Node evaluate(const Node& expression, const Parameters& parameters) {
  expression.as_text();
  return Parser(expression, parameters).whole();
}

Node substitute(const Node& node, const Parameters& parameters) {
  if (node.is_scalar() && !parameters.empty() && node.text.find('$') != std::string::npos) {
    return Parser(node, parameters).expand();
  }
  Node copy = node;
  for (Node& item : copy.items) item = substitute(item, parameters);
  return copy;
}

}  // namespace systolab
