#include "tests/bench/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <chrono>
#include <vector>

#include "sim/input/files.h"

namespace systolab::bench {
namespace {

constexpr const char* output_file = "output.txt";

Usage run_once(const std::string& command) {
  std::vector<std::string> words;
  boost::split(words, command, boost::is_any_of(" "));
  if (words[0] == "systolab") words[0] = SYSTOLAB_BINARY;
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_file,
                                   O_WRONLY | O_CREAT | O_TRUNC, 0666);

  const auto start = std::chrono::steady_clock::now();
  pid_t pid = 0;
  int status = -1;
  rusage usage{};
  if (posix_spawnp(&pid, arguments[0], &actions, nullptr, arguments.data(), environ) == 0)
    wait4(pid, &status, 0, &usage);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) throw std::runtime_error("this failed: " + command);
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime),
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

}  // namespace

Usage measure(const std::string& command, int runs) {
  std::vector<Usage> all(runs);
  std::ranges::generate(all, [&] { return run_once(command); });
  std::ranges::sort(all, {}, &Usage::seconds);
  return all[all.size() / 2];
}

std::string output_of(const std::string& command) {
  run_once(command);
  return read_file(output_file, 1 << 28);
}

}  // namespace systolab::bench
