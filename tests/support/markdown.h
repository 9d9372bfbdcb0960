// The fenced blocks of a Markdown page.
#pragma once

#include <string>
#include <vector>

namespace systolab::test {

struct Block {
  std::string language, text;
};

inline std::vector<Block> blocks_of(const std::string& page) {
  std::vector<Block> blocks;
  for (std::size_t at = page.find("\n```"); at != std::string::npos;
       at = page.find("\n```", at + 1)) {
    const std::size_t start = page.find('\n', at + 1) + 1;
    const std::string language = page.substr(at + 4, start - at - 5);
    at = page.find("\n```", start);
    blocks.push_back({language, page.substr(start, at + 1 - start)});
  }
  return blocks;
}

}  // namespace systolab::test
