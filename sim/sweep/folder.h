// A sweep's folder, which belongs to one sweep at a time. The shards of that sweep share it.
#pragma once

#include "sim/os/file_lock.h"
#include "sim/sweep/journal.h"

namespace systolab {

class SweepFolder {
 public:
  struct Policy {
    bool overwrite = false;
    // Is given the unfinished rows of this sweep by another version of the model, before they go.
    std::function<void(const Journal&)> keep_old_rows;
  };

  // Throws an InputError if another sweep is running there, or has results there that may not be
  // overwritten. If this sweep was finished by another version of the model, journal() has its
  // rows. For `objective`, see Journal.
  SweepFolder(const std::filesystem::path& path, const Identity& identity,
              const std::string& objective, const Policy& policy);

  const Journal& journal() const { return journal_; }
  void discard_journal() const;

 private:
  bool join_running(const std::string& objective) const;
  Identity claim(const Identity& identity, const std::string& objective,
                 const Policy& policy) const;

  std::filesystem::path path_, journal_path_;
  os::FileLock running_;
  Journal journal_;
};

}  // namespace systolab
