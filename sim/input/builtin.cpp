#include "sim/input/builtin.h"

#include <boost/algorithm/string/predicate.hpp>

#include "sim/input/yaml.h"

namespace systolab {
namespace {

constexpr std::string_view extension = ".yaml";

std::string_view name_in(std::string_view folder, const BuiltinFile& file) {
  if (!file.path.starts_with(folder) || !file.path.ends_with(extension)) return {};
  return file.path.substr(folder.size(), file.path.size() - folder.size() - extension.size());
}

}  // namespace

std::string_view builtin_text(std::string_view path) {
  const auto files = builtin_files();
  const auto file = std::ranges::find(files, path, &BuiltinFile::path);
  if (file == files.end()) throw std::logic_error(fmt::format("{} is not built in", path));
  return file->text;
}

Names Catalogue::names() const {
  Names all;
  for (const BuiltinFile& file : builtin_files()) {
    if (const std::string_view name = name_in(folder, file); !name.empty()) all.push_back(name);
  }
  return all;
}

const BuiltinFile* Catalogue::find(std::string_view name) const {
  for (const BuiltinFile& file : builtin_files()) {
    if (!name.empty() && boost::iequals(name_in(folder, file), name)) return &file;
  }
  return nullptr;
}

Node Catalogue::load(const Node& name, const Names& also) const {
  if (const BuiltinFile* file = find(name.as_text())) {
    return parse_yaml(std::string(file->text), {fmt::format("{} {}", noun, name.text), {}});
  }
  const std::filesystem::path file = name.as_path();
  std::error_code ignored;
  if (std::filesystem::exists(file, ignored)) return load_yaml(file);
  if (file.has_extension()) name.fail("there is no file {}; check the path", file.string());
  Names known = names();
  known.insert(known.end(), also.begin(), also.end());
  name.fail("unknown {} `{}`; {}", noun, name.text, suggest(name.text, known));
}

}  // namespace systolab
