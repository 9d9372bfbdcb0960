// The manual's generated tables and results/ are what the program gives now, and its examples run.
#include "sim/input/files.h"
#include "sim/report/listing.h"
#include "tests/docs/validation.h"
#include "tests/support/markdown.h"
#include "tests/support/support.h"

namespace systolab::test {
namespace {

std::string text_of(const fs::path& file) { return read_file(file, 1 << 24); }

std::vector<fs::path> pages() {
  std::vector<fs::path> all{source("README.md")};
  for (const auto& entry : fs::directory_iterator(source("docs"))) {
    if (entry.path().extension() == ".md") all.push_back(entry.path());
  }
  return all;
}

// A table lies between `<!-- table: NAME -->` and `<!-- end -->`.
std::string regenerated(std::string page) {
  const std::string open = "<!-- table: ";
  for (std::size_t at = page.find(open); at != std::string::npos; at = page.find(open, at + 1)) {
    const std::string name =
        page.substr(at + open.size(), page.find(" -->", at) - at - open.size());
    const std::string table = name.starts_with("list ")
                                  ? listing(name.substr(name.find(' ') + 1), true)
                                  : validation_table(name);
    const std::size_t start = page.find('\n', at) + 1;
    if (!table.empty()) page.replace(start, page.find("<!-- end -->", at) - start, table);
  }
  return page;
}

// Each file of results/, and the command that writes it as out/FILE.
const std::map<std::string, std::string> results{
    {"resnet50.csv", "systolab run --out out; mv out/layers.csv out/resnet50.csv"},
    {"array_sizes.csv",
     "systolab sweep array_sizes --out out; mv out/sweep.csv out/array_sizes.csv"},
    {"aspect_ratios.csv",
     "systolab sweep aspect_ratios --out out; mv out/sweep.csv out/aspect_ratios.csv"},
    {"memory_wall.csv",
     "systolab sweep memory_wall --out out; mv out/sweep.csv out/memory_wall.csv"},
    {"area_budget.csv",
     "systolab sweep area_budget --out out; mv out/sweep.csv out/area_budget.csv"}};

std::string result_of(const std::string& name) {
  const Scratch scratch;
  REQUIRE(scratch.shell(results.at(name)).status == 0);
  return scratch.read("out/" + name);
}

}  // namespace

TEST_CASE("the manual's tables are up to date") {
  for (const fs::path& page : pages()) {
    INFO(page << " is stale; run ./dev regenerate");
    CHECK((text_of(page) == regenerated(text_of(page))));
  }
}

TEST_CASE("results/ is up to date") {
  for (const auto& [name, command] : results) {
    INFO(name << " is stale; run ./dev regenerate");
    const std::vector<Row> stored = read_csv(source("results/" + name));
    const std::vector<Row> fresh = parse_csv(result_of(name));
    REQUIRE(stored.size() == fresh.size());
    // Another processor's libm may round the last digit of an energy differently.
    const auto same = [](const auto& a, const auto& b) {
      return a == b ||
             (a.first == b.first && a.second.find('.') != std::string::npos &&
              std::atof(a.second.c_str()) == Approx(std::atof(b.second.c_str())).epsilon(1e-9));
    };
    for (std::size_t row = 0; row < stored.size(); ++row)
      CHECK(std::ranges::equal(stored[row], fresh[row], same));
  }
}

// Each `sh` and `python` block is run. Any other whose first line is `# NAME` is saved as that.
TEST_CASE("the manual's examples run") {
  int examples = 0;
  for (const fs::path& page : pages()) {
    const Scratch scratch;
    for (const Block& each : blocks_of(text_of(page))) {
      const std::string& block = each.text;
      if (each.language != "sh" && each.language != "python") {
        if (block.starts_with("# ")) scratch.write(block.substr(2, block.find('\n') - 2), block);
        continue;
      }
      scratch.write("example.py", block);
      const std::string python = fmt::format("SYSTOLAB='{}' PYTHONPATH='{}' python3 -B example.py",
                                             SYSTOLAB_BINARY, source("python").string());
      const Scratch::Exit exit = scratch.shell(each.language == "sh" ? block : python);
      CAPTURE(page, block, exit.err);
      CHECK(exit.status == 0);
      ++examples;
    }
  }
  CHECK(examples >= 10);
}

TEST_CASE("write the manual's tables and results/ again", "[.regenerate]") {
  for (const fs::path& page : pages()) write_file(page, regenerated(text_of(page)));
  for (const auto& [name, command] : results)
    write_file(source("results/" + name), result_of(name));
}

}  // namespace systolab::test
