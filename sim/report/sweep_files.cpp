#include "sim/report/sweep_files.h"

#include <set>

#include "sim/input/files.h"
#include "sim/input/yaml.h"
#include "sim/report/csv.h"
#include "sim/report/pages/sweep_page.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

void write_designs(const fs::path& folder, const Sweep& sweep, const SweepSummary& summary) {
  std::set<fs::path> written;
  make_folder(folder / "designs");
  for (const SweepSummary::Design& design : summary.front()) {
    const fs::path& file = *written.insert(folder / SweepSummary::file_of(design.point)).first;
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

}  // namespace

void write_sweep_files(const fs::path& folder, const Sweep& sweep, const SweepRows& rows,
                       const Journal& journal, SweepSummary& summary) {
  OutputFile points(folder / "sweep.csv");
  std::optional<OutputFile> layers;
  points.stream() << rows.header();
  if (sweep.layer_rows)
    layers.emplace(folder / "sweep_layers.csv").stream() << rows.layers_header();
  journal.for_each([&](Count point, std::string_view record) {
    const std::string_view row = record.substr(0, record.find(SweepRows::separator));
    points.stream() << row << '\n';
    summary.add(point, cells_in(row));
    if (!layers || row.size() == record.size()) return;
    std::string lines(record.substr(row.size() + 1));
    std::ranges::replace(lines, SweepRows::separator, '\n');
    layers->stream() << lines << '\n';
  });
  write_designs(folder, sweep, summary);
  write_file(folder / "report.html", sweep_page(rows, journal, summary));
  if (layers) layers->commit();
  points.commit();
}

}  // namespace systolab
