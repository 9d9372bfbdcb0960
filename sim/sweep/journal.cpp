#include "sim/sweep/journal.h"

#include <cstring>
#include <fstream>

#include "sim/input/error.h"
#include "sim/os/file_lock.h"
#include "sim/run/model_version.h"

namespace systolab {
namespace {

namespace fs = std::filesystem;

// Enough chunks to share out evenly, and few enough for a folder.
Count points_per_chunk(Count points) {
  return std::max(std::clamp<Count>(points / 256, 1, 128), points / 16384);
}

class LockedFile {
 public:
  explicit LockedFile(fs::path file) : file_(std::move(file)), lock_(file_) {
    check(lock_.is_open());
    lock_.own();
  }

  void cut_at(Count bytes) const { check(lock_.truncate(bytes)); }
  void append(std::string_view text) const { check(lock_.append(text)); }

 private:
  void check(bool ok) const {
    if (!ok)
      throw std::runtime_error(
          fmt::format("{}: cannot be written: {}", file_.string(), std::strerror(errno)));
  }

  fs::path file_;
  os::FileLock lock_;
};

}  // namespace

Journal::Journal(fs::path folder, Identity identity, const std::string& objective)
    : folder_(std::move(folder)),
      identity_(std::move(identity)),
      // The first version of the model mapped for the experiment's own objective only.
      objective_(identity_.model_version == first_model_version ? "" : objective),
      chunk_points_(points_per_chunk(identity_.points)) {}

fs::path Journal::file_of(Count chunk) const {
  return folder_ / fmt::format("{:05}{}{}.rows", chunk, objective_.empty() ? "" : ".", objective_);
}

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

bool Journal::is_finished() const {
  for (Count chunk = 0; chunk < chunks(); ++chunk) {
    if (missing_in(chunk) > 0) return false;
  }
  return true;
}

void Journal::fill(Count chunk, const std::function<std::string(Count)>& record_of) const {
  const LockedFile file(file_of(chunk));
  auto [point, bytes] = read(chunk, {});
  file.cut_at(bytes);
  for (; point < end_of(chunk); ++point)
    file.append(fmt::format("{}\t{}\n", point, record_of(point)));
}

void Journal::for_each(const std::function<void(Count, std::string_view)>& visit) const {
  for (Count chunk = 0; chunk < chunks(); ++chunk) read(chunk, visit);
}

}  // namespace systolab
