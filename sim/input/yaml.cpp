#include "sim/input/yaml.h"

#include <yaml-cpp/yaml.h>

#include <set>

#include "sim/input/lines.h"

namespace systolab {
namespace {

constexpr int most_depth = 64;
constexpr Count most_repeated = 300'000;  // values that aliases may add

class Converter {
 public:
  Converter(Source source, bool with_lines)
      : source_(std::make_shared<const Source>(std::move(source))), with_lines_(with_lines) {}

  Node parse(const std::string& text, const std::string& path) {
    nodes_ = -std::ssize(text);  // no value is shorter than a byte
    try {
      const std::vector<YAML::Node> documents = YAML::LoadAll(text);
      for (std::size_t i = 1; i < documents.size(); ++i) {
        if (documents[i].IsNull()) continue;
        at(documents[i].Mark(), path).fail("a second YAML document starts here; keep one a file");
      }
      return convert(documents.empty() ? YAML::Node() : documents[0], path, 0);
    } catch (const YAML::Exception& error) {
      const bool tabs = text.find("\n\t") != std::string::npos;
      at(error.mark, path)
          .fail("this is not valid YAML ({}); {}", error.msg,
                tabs ? "indent with spaces, not tabs"
                     : "check the indentation, brackets, quotes and the space after each colon, up "
                       "to here");
    }
  }

 private:
  Node at(const YAML::Mark& mark, std::string path) const {
    Node node;
    node.source = source_;
    node.line = with_lines_ ? mark.line + 1 : 0;
    node.path = std::move(path);
    return node;
  }

  Node convert(const YAML::Node& yaml, std::string path, int depth) {
    Node node = at(yaml.Mark(), std::move(path));
    if (depth > most_depth)
      at(yaml.Mark(), "")
          .fail("with its aliases written out, this nests more than {} deep", most_depth);
    // Long texts count for more, since each copy is a whole one.
    nodes_ += 1 + (std::ssize(node.path) + (yaml.IsScalar() ? std::ssize(yaml.Scalar()) : 0)) / 256;
    if (nodes_ > most_repeated)
      at(yaml.Mark(), "")
          .fail("with its aliases written out, this has more than {} values", most_repeated);
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::scalar;
      node.text = yaml.Scalar();
      node.quoted = yaml.Tag() == "!";
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::list;
      for (const YAML::Node& item : yaml) {
        node.items.push_back(
            convert(item, fmt::format("{}[{}]", node.path, node.items.size()), depth + 1));
      }
    } else if (yaml.IsMap()) {
      convert_map(yaml, node, depth);
    }
    return node;
  }

  void convert_map(const YAML::Node& yaml, Node& map, int depth) {
    map.kind = Node::Kind::map;
    std::set<std::string> seen;
    std::vector<Node> merged;
    for (const auto& entry : yaml) {
      const std::string& key = entry.first.Scalar();
      if (key == "<<") {
        Node base = convert(entry.second, map.path, depth + 1);
        merged = base.is_list() ? std::move(base.items) : std::vector{std::move(base)};
        continue;
      }
      Node item = convert(entry.second, map.path.empty() ? key : map.path + "." + key, depth + 1);
      item.key = key;
      item.line = at(entry.first.Mark(), "").line;
      if (!seen.insert(key).second) item.fail("this key is given twice; keep one");
      if (item.kind == Node::Kind::null && key.find(':') != std::string::npos) {
        item.fail("a colon needs a space after it");
      }
      map.items.push_back(std::move(item));
    }
    for (const Node& base : merged) {
      for (const Node& item : base.entries()) {
        if (seen.insert(item.key).second) map.items.push_back(item);
      }
    }
  }

  std::shared_ptr<const Source> source_;
  bool with_lines_;
  Count nodes_ = 0;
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
  return Converter(std::move(source), true).parse(text, "");
}

Node load_yaml(const std::filesystem::path& file) {
  return parse_yaml(read_text(file), {file.string(), file.parent_path()});
}

Node parse_value(const std::string& text, const std::string& path, Source source) {
  return Converter(std::move(source), false).parse(text, path);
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
