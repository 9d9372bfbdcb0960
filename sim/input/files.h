// Reading and writing whole files.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "models/spec/count.h"
#include "sim/os/file_lock.h"

namespace systolab {

// Both throw an InputError that says why the file cannot be read.
std::ifstream open_file(const std::filesystem::path& file);
std::string read_file(const std::filesystem::path& file, Count most_bytes);

// For an output that the user named. Throws an InputError if this process has read the file, or has
// claimed it already.
void claim_output(const std::filesystem::path& file);

// A file that appears, whole, on commit(). Until then, and on any error, the old one stays.
// It is written as NAME.systolab.PID.partial. One that a killed process left is removed.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path file);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  std::ostream& stream() { return stream_; }
  // Throws if anything could not be written, as on a full disk. commit() does this too.
  void finish();
  void commit();

 private:
  std::filesystem::path file_, partial_;
  std::optional<os::FileLock> in_use_;
  std::ofstream stream_;
};

// For files that belong together: none appears unless all could be written.
void commit_together(const std::vector<OutputFile*>& files);

// Those of every OutputFile that is open. Safe in a signal handler.
void remove_partial_files();

// A new folder, which goes away again with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

void write_file(const std::filesystem::path& file, std::string_view contents);
void make_folder(const std::filesystem::path& folder);

}  // namespace systolab
