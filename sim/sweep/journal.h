// A sweep's finished points, on disk, so that it can go on after any interruption (docs/sweeps.md).
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "models/spec/count.h"

namespace systolab {

// The points are in chunks, each a file with a line for each of its first so many points. Lines are
// only appended, so all that an interruption can leave is half a line, which is cut off again.
class Journal {
 public:
  // Throws an InputError if the folder has another sweep's results, unless `overwrite`.
  Journal(const std::filesystem::path& folder, const std::string& fingerprint, Count points,
          bool overwrite);

  Count points() const { return points_; }
  Count chunks() const { return ceil_div(points_, chunk_points_); }
  Count missing_in(Count chunk) const;
  const std::filesystem::path& folder() const { return folder_; }

  // Appends the record of each point that the chunk lacks. Other processes wait for it meanwhile.
  void fill(Count chunk, const std::function<std::string(Count point)>& record_of) const;
  // In order. No chunk may lack any.
  void for_each(const std::function<void(Count point, std::string_view record)>& visit) const;
  void discard() const;

 private:
  std::filesystem::path file_of(Count chunk) const;
  Count end_of(Count chunk) const { return std::min(points_, (chunk + 1) * chunk_points_); }
  // Visits the chunk's whole lines, and gives the first point without one and the bytes before it.
  std::pair<Count, Count> read(Count chunk,
                               const std::function<void(Count, std::string_view)>& visit) const;

  std::filesystem::path folder_;
  Count points_, chunk_points_;
};

}  // namespace systolab
