#include "sim/sweep/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "sim/input/error.h"
#include "sim/input/files.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

// Enough chunks to share out evenly, and few enough for a folder.
Count points_per_chunk(Count points) {
  return std::max(std::clamp<Count>(points / 256, 1, 128), points / 16384);
}

class LockedFile {
 public:
  explicit LockedFile(fs::path file)
      : file_(std::move(file)),
        descriptor_(open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    check(descriptor_ >= 0);
    flock(descriptor_, LOCK_EX);  // some cluster file systems have no locks; shards need none
  }
  ~LockedFile() { close(descriptor_); }
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;

  void cut_at(Count bytes) const { check(ftruncate(descriptor_, bytes) == 0); }
  void append(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t written = write(descriptor_, text.data(), text.size());
      check(written > 0);
      text.remove_prefix(written);
    }
  }

 private:
  void check(bool ok) const {
    if (!ok)
      throw std::runtime_error(
          fmt::format("{}: cannot be written: {}", file_.string(), std::strerror(errno)));
  }

  fs::path file_;
  int descriptor_;
};

}  // namespace

Journal::Journal(const fs::path& folder, const std::string& fingerprint, Count points,
                 bool overwrite)
    : folder_(folder / "journal"), points_(points), chunk_points_(points_per_chunk(points)) {
  const std::string identity =
      fmt::format("format: 1\nfingerprint: {}\npoints: {}\n", fingerprint, points);
  const fs::path file = folder_ / "identity.yaml";
  // In this order, because another shard may be making the folder at this moment.
  const bool has_results = fs::exists(folder / "sweep.csv");
  const bool has_identity = fs::exists(file);
  if (has_identity && read_file(file, 1 << 10) == identity) return;
  if (has_identity || has_results) {
    if (!overwrite) {
      throw InputError(
          "{}: this folder has the results of another sweep, or of this one before a file or a "
          "setting changed; choose another --out, or add --overwrite",
          folder.string());
    }
    for (const char* name : {"sweep.csv", "sweep_layers.csv", "report.html"})
      fs::remove(folder / name);
    discard();
  }
  make_folder(folder_);
  write_file(file, identity);
}

// The identity goes last, so that an interruption never leaves chunks that nothing vouches for.
void Journal::discard() const {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent)) {
    if (entry.path().extension() == ".rows") fs::remove(entry.path());
  }
  fs::remove(folder_ / "identity.yaml");
}

fs::path Journal::file_of(Count chunk) const { return folder_ / fmt::format("{:05}.rows", chunk); }

std::pair<Count, Count> Journal::read(
    Count chunk, const std::function<void(Count, std::string_view)>& visit) const {
  std::ifstream in(file_of(chunk), std::ios::binary);
  Count point = chunk * chunk_points_;
  Count bytes = 0;
  for (std::string line; point < end_of(chunk) && std::getline(in, line) && !in.eof(); ++point) {
    const std::string start = fmt::format("{}\t", point);
    if (!line.starts_with(start) || line.find('\0') != std::string::npos) break;
    if (visit) visit(point, std::string_view(line).substr(start.size()));
    bytes += std::ssize(line) + 1;
  }
  return {point, bytes};
}

Count Journal::missing_in(Count chunk) const { return end_of(chunk) - read(chunk, {}).first; }

void Journal::fill(Count chunk, const std::function<std::string(Count)>& record_of) const {
  const LockedFile file(file_of(chunk));
  auto [point, bytes] = read(chunk, {});
  file.cut_at(bytes);
  for (; point < end_of(chunk); ++point)
    file.append(fmt::format("{}\t{}\n", point, record_of(point)));
}

void Journal::for_each(const std::function<void(Count, std::string_view)>& visit) const {
  for (Count chunk = 0; chunk < chunks(); ++chunk) {
    if (read(chunk, visit).first < end_of(chunk))
      throw std::runtime_error(file_of(chunk).string() +
                               " lacks points; run the same command again");
  }
}

}  // namespace systolab
