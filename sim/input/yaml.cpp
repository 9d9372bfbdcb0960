#include "sim/input/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "sim/input/lines.h"

namespace systolab {
namespace {

constexpr std::size_t most_depth = 64;
constexpr Count most_values = 300'000;

// Builds the tree from the parser's events. yaml-cpp's own tree would take five times the memory,
// and could not be stopped at a limit.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(Source source, std::string path, bool with_lines)
      : source_(std::make_shared<const Source>(std::move(source))),
        with_lines_(with_lines),
        root_(at(YAML::Mark::null_mark(), std::move(path))) {}

  Node parse(const std::string& text) && {
    std::istringstream stream(text);
    try {
      for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) {
        if (++documents_ > most_depth) root_.fail("this has many YAML documents; keep one a file");
      }
    } catch (const YAML::Exception& error) {
      at(error.mark, root_.path)
          .fail("this is not valid YAML ({}); {}", error.msg,
                text.find("\n\t") != std::string::npos
                    ? "indent with spaces, not tabs"
                    : "check the indentation, brackets, quotes and the space after each colon, up "
                      "to here");
    }
    return std::move(root_);
  }

 private:
  // A list or a map that has not ended yet.
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  // whose value comes next
    std::set<std::string> keys;
    std::vector<Node> merged;  // by `<<`
  };

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { anchors_.clear(); }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish(begin(mark, Node::Kind::null), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = begin(mark, Node::Kind::scalar);
    node.text = value;
    node.quoted = tag == "!";
    finish(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) at(mark, "").fail("this alias is inside what it stands for");
    Node node = found->second;
    rename(node, next_path(), open_.size());
    finish(std::move(node), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({begin(mark, Node::Kind::list), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({begin(mark, Node::Kind::map), anchor});
  }
  void OnSequenceEnd() override { OnMapEnd(); }
  void OnMapEnd() override {
    Open ended = std::move(open_.back());
    open_.pop_back();
    for (const Node& base : ended.merged) {
      for (const Node& item : base.entries()) {
        if (ended.keys.insert(item.key).second) ended.node.items.push_back(item);
      }
    }
    finish(std::move(ended.node), ended.anchor);
  }

  Node at(const YAML::Mark& mark, std::string path) const {
    Node node;
    node.source = source_;
    node.line = with_lines_ ? mark.line + 1 : 0;
    node.path = std::move(path);
    return node;
  }

  static std::string path_in(const Node& parent, const std::string& key, std::size_t index) {
    if (parent.is_list()) return fmt::format("{}[{}]", parent.path, index);
    return key == "<<" ? parent.path : parent.path.empty() ? key : parent.path + "." + key;
  }

  bool key_is_next() const {
    return !open_.empty() && open_.back().node.is_map() && !open_.back().key;
  }

  std::string next_path() const {
    if (open_.empty()) return root_.path;
    const Open& parent = open_.back();
    return key_is_next()
               ? ""
               : path_in(parent.node, parent.key ? parent.key->text : "", parent.node.items.size());
  }

  // Long texts count for more, since each copy is a whole one.
  void count(const Node& node, std::size_t depth) {
    values_ += 1 + (std::ssize(node.path) + std::ssize(node.text)) / 256;
    if (depth <= most_depth && values_ <= most_values) return;
    Node place = node;
    place.path.clear();
    if (depth > most_depth)
      place.fail("this is past the limit of {} levels of nesting", most_depth);
    place.fail(
        "with any aliases written out, this is past the limit of {} values; use `repeat` for "
        "layers, and .npy files for weights",
        most_values);
  }

  Node begin(const YAML::Mark& mark, Node::Kind kind) {
    Node node = at(mark, next_path());
    node.kind = kind;
    if (documents_ > 0 && kind != Node::Kind::null)
      node.fail("a second YAML document starts here; keep one a file");
    if (kind != Node::Kind::scalar || !key_is_next()) count(node, open_.size());
    return node;
  }

  void rename(Node& node, std::string path, std::size_t depth) {
    node.path = std::move(path);
    count(node, depth);
    for (Node& item : node.items)
      rename(item, path_in(node, item.key, &item - node.items.data()), depth + 1);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (open_.empty()) {
      if (documents_ == 0) root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.is_list()) return parent.node.items.push_back(std::move(node));
    const std::optional<Node> key = std::exchange(parent.key, std::nullopt);
    if (!key) {
      parent.key = std::move(node);
    } else if (key->text == "<<") {
      parent.merged = node.is_list() ? std::move(node.items) : std::vector{std::move(node)};
    } else {
      node.key = key->text;
      node.line = key->line;
      if (!parent.keys.insert(node.key).second) node.fail("this key is given twice; keep one");
      if (node.kind == Node::Kind::null && node.key.find(':') != std::string::npos)
        node.fail("a colon needs a space after it");
      parent.node.items.push_back(std::move(node));
    }
  }

  std::shared_ptr<const Source> source_;
  bool with_lines_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t documents_ = 0;
  Count values_ = 0;
};

void emit(YAML::Emitter& out, const Node& node, bool in_list) {
  const bool flat = std::ranges::all_of(node.items, &Node::is_scalar);
  if (node.is_map()) {
    out << (node.items.empty() || in_list ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const Node& item : node.items)
      emit(out << YAML::Key << item.key << YAML::Value, item, false);
    out << YAML::EndMap;
  } else if (node.is_list()) {
    out << (flat || in_list ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const Node& item : node.items) emit(out, item, true);
    out << YAML::EndSeq;
  } else if (node.is_scalar()) {
    out << node.text;
  } else {
    out << YAML::Null;
  }
}

}  // namespace

Node parse_yaml(const std::string& text, Source source) {
  return TreeBuilder(std::move(source), "", true).parse(text);
}

Node load_yaml(const std::filesystem::path& file) {
  return parse_yaml(read_text(file), {file.string(), file.parent_path()});
}

Node parse_value(const std::string& text, const std::string& path, Source source) {
  return TreeBuilder(std::move(source), path, false).parse(text);
}

std::string to_one_line(const Node& node) {
  if (node.is_scalar()) return node.text;
  YAML::Emitter out;
  emit(out, node, true);
  return out.c_str();
}

std::string to_yaml(const Node& node) {
  YAML::Emitter out;
  emit(out, node, false);
  return std::string(out.c_str()) + "\n";
}

}  // namespace systolab
