#include "sim/sweep/output/files.h"

#include <set>

#include "sim/input/files.h"
#include "sim/input/yaml.h"
#include "sim/run/model_version.h"
#include "sim/sweep/output/page.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

void write_designs(const fs::path& folder, const Sweep& sweep, const SweepSummary& summary,
                   bool keeps_old) {
  std::set<fs::path> written;
  make_folder(folder / "designs");
  for (const SweepSummary::Design& design : summary.front()) {
    const fs::path& file = *written.insert(folder / SweepSummary::file_of(design.point)).first;
    if (keeps_old && fs::exists(file)) continue;
    write_file(file, fmt::format("# Point {} of the sweep, on its Pareto front.\n{}", design.point,
                                 to_yaml(sweep.experiment_at(design.point).describe())));
  }
  // Those of other objectives would pass for this front's.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "designs")) {
    const fs::path& file = entry.path();
    if (file.stem().string().starts_with("point_") && file.extension() == ".yaml" &&
        !written.contains(file))
      fs::remove(file);
  }
}

// The journal's rows as NAME.csv, and as NAME_layers.csv if the sweep has those.
class RowFiles {
 public:
  RowFiles(const fs::path& name, const Sweep& sweep, const SweepRows& rows, const Journal& journal,
           const std::function<void(Count, std::string_view)>& visit)
      : points_(name.string() + ".csv") {
    points_.stream() << rows.header(journal.identity().columns);
    if (sweep.layer_rows)
      layers_.emplace(name.string() + "_layers.csv").stream()
          << rows.header(journal.identity().layer_columns);
    journal.for_each([&](Count point, std::string_view record) {
      const std::string_view row = SweepRows::own_row(record);
      points_.stream() << row << '\n';
      visit(point, row);
      if (!layers_ || row.size() == record.size()) return;
      std::string lines(record.substr(row.size() + 1));
      std::ranges::replace(lines, SweepRows::separator, '\n');
      layers_->stream() << lines << '\n';
    });
  }

  // These, after the `others`.
  std::vector<OutputFile*> files(std::vector<OutputFile*> others = {}) {
    if (layers_) others.push_back(&*layers_);
    others.push_back(&points_);
    return others;
  }

 private:
  OutputFile points_;
  std::optional<OutputFile> layers_;
};

}  // namespace

void write_sweep_files(const fs::path& folder, const Sweep& sweep, const SweepRows& rows,
                       const Journal& journal, SweepSummary& summary) {
  const RowReader reader(journal.identity(), rows.keys().size());
  RowFiles tables(folder / "sweep", sweep, rows, journal,
                  [&](Count point, std::string_view row) { summary.add(point, reader.read(row)); });
  OutputFile page(folder / "report.html");
  page.stream() << sweep_page(sweep.space, rows, journal, summary);
  const std::vector<OutputFile*> files = tables.files({&page});
  for (OutputFile* file : files) file->finish();
  write_designs(folder, sweep, summary, journal.identity().model_version != model_version);
  commit_together(files);
}

fs::path write_old_rows(const fs::path& folder, const Sweep& sweep, const SweepRows& rows,
                        const Journal& journal) {
  const std::string first = fmt::format("sweep_model_{}", journal.identity().model_version);
  std::string name = first;
  for (int copy = 2; fs::exists(folder / (name + ".csv")); ++copy)
    name = fmt::format("{}_{}", first, copy);
  RowFiles tables(folder / name, sweep, rows, journal, [](Count, std::string_view) {});
  commit_together(tables.files());
  return folder / (name + ".csv");
}

}  // namespace systolab
