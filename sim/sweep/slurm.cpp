#include "sim/sweep/slurm.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdio>

#include "sim/input/error.h"
#include "sim/input/files.h"
#include "sim/os/process.h"

namespace systolab {
namespace {

Count array_size_limit() {
  const auto [ok, config] = os::output_of({"scontrol", "show", "config"});
  const std::size_t key = config.find("MaxArraySize");
  if (!ok || key == std::string::npos)
    throw InputError("--slurm: no Slurm cluster answers here: {}", config);
  const Count limit = std::stol(config.substr(config.find('=', key) + 1));
  if (limit < 1)
    throw InputError(
        "--slurm: this cluster allows no job arrays; submit --shard I/N jobs yourself");
  return limit;
}

}  // namespace

std::vector<Count> Shard::missing_chunks(const Journal& journal) const {
  std::vector<Count> chunks;
  for (Count chunk = (index + count - 1) % count; chunk < journal.chunks(); chunk += count) {
    if (journal.missing_in(chunk) > 0) chunks.push_back(chunk);
  }
  return chunks;
}

void run_on_slurm(const Journal& journal, const SlurmJob& job) {
  if (Shard{}.missing_chunks(journal).empty()) return;
  const Count shards = std::min({job.most_shards, journal.chunks(), array_size_limit()});
  std::vector<Count> tasks;
  for (Count index = 0; index < shards; ++index) {
    if (!Shard{index, shards}.missing_chunks(journal).empty()) tasks.push_back(index);
  }

  const std::filesystem::path folder = std::filesystem::absolute(journal.folder());
  const std::filesystem::path script = folder / "shard.sh";
  write_file(script, fmt::format("#!/bin/sh\nexec {}--shard \"$SLURM_ARRAY_TASK_ID/{}\"\n",
                                 os::for_shell(job.command), shards));
  std::vector<std::string> sbatch{
      "sbatch", "--wait", "--job-name=systolab", fmt::format("--array={}", fmt::join(tasks, ",")),
      "--output=" + boost::replace_all_copy(folder.string(), "%", "%%") + "/slurm-%A_%a.log"};
  sbatch.insert(sbatch.end(), job.sbatch_options.begin(), job.sbatch_options.end());
  sbatch.push_back(script);
  job.say(
      fmt::format("submitting {} of {} shards to Slurm; if this wait is interrupted they go on, "
                  "and the same command collects them",
                  tasks.size(), shards));
  const std::string said = os::output_of(sbatch).second;
  if (!Shard{}.missing_chunks(journal).empty()) {
    throw std::runtime_error(
        fmt::format("some shards did not finish; their logs are in {}, and the same command "
                    "submits only those again. sbatch said: {}",
                    folder.string(), said));
  }
}

}  // namespace systolab
