#include "sim/sweep/folder.h"

#include "sim/input/error.h"
#include "sim/input/files.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

fs::path made(const fs::path& folder) {
  make_folder(folder);
  return folder;
}

}  // namespace

SweepFolder::SweepFolder(const fs::path& path, const Identity& identity,
                         const std::string& objective, const Policy& policy)
    : path_(path),
      journal_path_(made(made(path) / "journal")),
      running_(journal_path_ / "running.lock"),
      journal_(journal_path_, claim(identity, objective, policy), objective) {}

// False if another process is running here with other mappings. The lock file says whose they are.
bool SweepFolder::join_running(const std::string& objective) const {
  const fs::path file = journal_path_ / "running.lock";
  if (running_.try_to_own()) std::ofstream(file) << objective;
  running_.share();
  return read_file(file, 1024) == objective;
}

// Gives the identity of the rows that the folder then holds.
Identity SweepFolder::claim(const Identity& identity, const std::string& objective,
                            const Policy& policy) const {
  const os::FileLock opening(journal_path_ / "opening.lock");
  opening.own();  // so that sweeps which start together decide one after the other
  const fs::path file = journal_path_ / "identity.yaml";
  const std::optional<Identity> stored = read_identity(file);
  std::optional<Journal> own_rows;
  if (stored && stored->is_same_sweep(identity))
    own_rows.emplace(journal_path_, *stored, objective);
  const bool keeps_rows =
      own_rows && (stored == identity || (!policy.overwrite && own_rows->is_finished()));
  if (!(keeps_rows ? join_running(own_rows->objective()) : running_.try_to_own()))
    throw InputError(
        "{}: another sweep is running in this folder; wait for it to end, or choose another --out",
        path_.string());
  if (keeps_rows) return own_rows->identity();

  if (own_rows) {
    policy.keep_old_rows(*own_rows);
  } else if ((stored || fs::exists(path_ / "sweep.csv")) && !policy.overwrite) {
    throw InputError(
        "{}: this folder has the results of another sweep, or of this one before a file or a "
        "setting changed; choose another --out, or add --overwrite",
        path_.string());
  }
  if (!stored && fs::exists(path_ / "result.json") && fs::exists(path_ / "report.html") &&
      !policy.overwrite)
    throw InputError(
        "{}: this folder has a run, whose report.html would be lost; choose another --out, or add "
        "--overwrite",
        path_.string());
  if (stored || fs::exists(path_ / "sweep.csv")) {
    for (const char* name : {"sweep.csv", "sweep_layers.csv", "report.html"})
      fs::remove(path_ / name);
  }
  discard_journal();
  write_identity(file, identity);
  join_running(objective);
  return identity;
}

// The identity goes last, so that an interruption never leaves chunks that nothing vouches for.
void SweepFolder::discard_journal() const {
  for (const fs::directory_entry& entry : fs::directory_iterator(journal_path_)) {
    if (entry.path().extension() == ".rows") fs::remove(entry.path());
  }
  fs::remove(journal_path_ / "identity.yaml");
}

}  // namespace systolab
