// Fills a journal with a Slurm job array, a shard to a task.
#pragma once

#include <vector>

#include "sim/sweep/journal.h"

namespace systolab {

// Shard `index` of `count`, from 1, has every count-th chunk. Shard 0 is the last one too, so that
// schedulers may count from either.
struct Shard {
  Count index = 1, count = 1;

  // Its chunks that lack points.
  std::vector<Count> missing_chunks(const Journal& journal) const;
};

struct SlurmJob {
  std::vector<std::string> command;  // that runs the sweep, and takes --shard
  std::vector<std::string> sbatch_options;
  Count most_shards = 1;
  std::function<void(const std::string&)> say;
};

// Submits the shards that lack points, and waits for them.
void run_on_slurm(const Journal& journal, const SlurmJob& job);

}  // namespace systolab
