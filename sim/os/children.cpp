#include "sim/os/children.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <stdexcept>

#include "sim/os/signals.h"

namespace systolab::os {

std::shared_ptr<void> shared_memory(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

Child::Child(const std::function<int()>& work) {
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0)
    throw std::runtime_error(std::string("cannot start a worker: ") + std::strerror(errno));
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // so that it does not outlive a `kill -9` of its parent
  survive_file_size_limit();
  _exit(getppid() == parent ? work() : 0);
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<Child::End> Child::poll() {
  int status = 0;
  if (waitpid(id_, &status, WNOHANG) != id_) return std::nullopt;
  id_ = 0;
  if (WIFEXITED(status)) return End{WEXITSTATUS(status)};
  return End{0, strsignal(WTERMSIG(status)), WTERMSIG(status) == SIGINT};
}

}  // namespace systolab::os
