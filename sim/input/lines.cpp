#include "sim/input/lines.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <sstream>

#include "sim/input/files.h"

namespace systolab {
namespace {

constexpr Count most_bytes = Count{16} << 20;

// Spreadsheets and Notepad mark their UTF-16.
std::string as_utf8(const std::string& bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto high = static_cast<unsigned char>(bytes[big_endian ? at : at + 1]);
    const auto low = static_cast<unsigned char>(bytes[big_endian ? at + 1 : at]);
    units += static_cast<char16_t>(high << 8 | low);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string read_text(const std::filesystem::path& file) {
  std::string text = as_utf8(read_file(file, most_bytes));
  if (text.find('\0') != std::string::npos)
    throw InputError("{} is not a text file; save it as plain text, or as CSV", file.string());
  boost::replace_all(text, "\uFEFF", "");
  boost::replace_all(text, "\u00A0", " ");
  boost::replace_all(text, "\r\n", "\n");
  boost::replace_all(text, "\r", "\n");
  return text;
}

void for_each_line(const std::filesystem::path& file,
                   const std::function<void(const Node&)>& visit) {
  Node line = Node::scalar("");
  line.source = std::make_shared<const Source>(Source{file.string(), file.parent_path()});

  for (std::istringstream stream(read_text(file)); std::getline(stream, line.text);) {
    ++line.line;
    visit(line);
  }
}

Node part_of(const Node& line, const std::string& text, const std::string& key) {
  Node part = line;
  part.text = boost::trim_copy(text);
  part.key = part.path = key;
  return part;
}

}  // namespace systolab
