#include "sim/input/files.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <set>

#include "sim/input/node.h"
#include "sim/os/paths.h"
#include "sim/os/process.h"

namespace systolab {

namespace fs = std::filesystem;

namespace {

std::array<std::atomic<const char*>, 16> partial_files;

// False if it has been noted before.
bool note_use(const fs::path& file) {
  static std::set<fs::path> used;
  std::error_code unresolved;
  return used.insert(fs::weakly_canonical(fs::absolute(file, unresolved), unresolved)).second;
}

void exchange_partial_file(const char* old, const char* next) {
  const auto entry = std::find(partial_files.begin(), partial_files.end(), old);
  if (entry != partial_files.end()) *entry = next;
}

// Its writer keeps a partial file locked, so one that is not locked has been abandoned. Those of
// other files go too if their names show that they are systolab's.
void remove_abandoned_partials(const fs::path& file) {
  static std::map<fs::path, std::vector<fs::path>> by_folder;  // a folder is listed only once
  std::error_code ignored;
  const auto [folder, is_new] = by_folder.try_emplace(fs::absolute(file, ignored).parent_path());
  if (is_new) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder->first, ignored)) {
      if (entry.path().extension() == ".partial") folder->second.push_back(entry.path());
    }
  }
  for (const fs::path& partial : folder->second) {
    const fs::path name = partial.stem().stem();
    const std::string pid = partial.stem().extension().string();
    if ((name == file.filename() || name.extension() == ".systolab") &&
        pid.find_first_not_of(".0123456789") == std::string::npos &&
        fs::is_regular_file(fs::symlink_status(partial, ignored)) &&
        os::FileLock(partial).is_free())
      fs::remove(partial, ignored);
  }
}

}  // namespace

std::ifstream open_file(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored))
    throw InputError("{}: this is a folder; name a file", file.string());
  std::ifstream in(file, std::ios::binary);
  if (!in) throw InputError("{}: cannot be read: {}", file.string(), std::strerror(errno));
  note_use(file);
  return in;
}

void claim_output(const fs::path& file) {
  std::error_code ignored;
  const bool is_device = fs::exists(file, ignored) && !fs::is_regular_file(file, ignored);
  if (!note_use(file) && !is_device)
    throw InputError("{}: the command also uses that file for something else; give another name",
                     file.string());
}

std::string read_file(const fs::path& file, Count most_bytes) {
  std::ifstream in = open_file(file);
  std::string contents;
  std::error_code no_size;  // a pipe has none
  const auto size = static_cast<Count>(fs::file_size(file, no_size));
  if (size > 0 && size <= most_bytes) contents.reserve(size);
  std::array<char, 1 << 14> block{};
  while (in.read(block.data(), block.size()).gcount() > 0) {
    contents.append(block.data(), in.gcount());
    if (std::max(size, std::ssize(contents)) > most_bytes) {
      throw InputError("{}: a file of this kind may have at most {}", file.string(),
                       bytes_text(most_bytes));
    }
  }
  return contents;
}

// A device or a pipe, such as /dev/stdout, cannot be replaced and is written in place.
OutputFile::OutputFile(fs::path file) : file_(std::move(file)) {
  std::error_code ignored;
  if (!fs::exists(file_, ignored) || fs::is_regular_file(fs::symlink_status(file_, ignored))) {
    remove_abandoned_partials(file_);
    partial_ = fmt::format("{}.systolab.{}.partial", file_.string(), os::process_id());
    exchange_partial_file(nullptr, partial_.c_str());
    in_use_.emplace(partial_).own();
  }
  stream_.open(partial_.empty() ? file_ : partial_, std::ios::binary);
  if (stream_) return;
  exchange_partial_file(partial_.c_str(), nullptr);
  throw InputError("{}: cannot be written: {}", file_.string(), std::strerror(errno));
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
  exchange_partial_file(partial_.c_str(), nullptr);
}

void remove_partial_files() {
  for (const char* name : partial_files) {
    if (name != nullptr) os::remove_file(name);
  }
}

void OutputFile::finish() {
  if (stream_.is_open()) stream_.close();
  if (!stream_) {
    throw std::runtime_error(
        fmt::format("{}: cannot be written: {}", file_.string(), std::strerror(errno)));
  }
}

void OutputFile::commit() {
  finish();
  if (!partial_.empty()) fs::rename(partial_, file_);
}

void commit_together(const std::vector<OutputFile*>& files) {
  for (OutputFile* file : files) file->finish();

  for (OutputFile* file : files) file->commit();
}

TemporaryFolder::TemporaryFolder() : path_(os::make_temporary_folder("systolab-")) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void write_file(const fs::path& file, std::string_view contents) {
  OutputFile out(file);
  out.stream() << contents;
  out.commit();
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError("{}: cannot be made a folder: {}", folder.string(), error.message());
}

}  // namespace systolab
