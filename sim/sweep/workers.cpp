#include "sim/sweep/workers.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <map>

namespace systolab {
namespace {

constexpr Count none = -1;

// What a worker leaves for the one that takes its place.
struct Desk {
  std::atomic<Count> chunk = none;
  std::atomic<Count> point = none;
  Count suspect = none;  // the point at which a worker last died
  int deaths = 0;
  int signal = 0;
  std::array<char, 512> error{};
};

// In memory that the processes share.
struct Board {
  std::atomic<Count> next = 0;
  std::atomic<Count> done = 0;
  std::array<Desk, 1024> desks;
};

class Pool {
 public:
  Pool(const Journal& journal, const std::vector<Count>& chunks, const Work& work)
      : journal_(journal), chunks_(chunks), work_(work) {
    void* memory =
        mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    board_ = new (memory) Board;
  }
  ~Pool() {
    for (const auto& worker : workers_) {
      kill(worker.first, SIGKILL);
      waitpid(worker.first, nullptr, 0);
    }
    munmap(board_, sizeof(Board));
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  void run(Count workers) {
    for (Count desk = 0; desk < std::min({workers, std::ssize(chunks_), std::ssize(board_->desks)});
         ++desk)
      start(board_->desks[desk]);
    for (int milliseconds = 1; !workers_.empty(); milliseconds = std::min(milliseconds + 1, 50)) {
      poll(nullptr, 0, milliseconds);
      work_.progress(board_->done);
      for (const auto& [pid, desk] : std::map(workers_)) {
        int status = 0;
        if (waitpid(pid, &status, WNOHANG) != pid) continue;
        workers_.erase(pid);
        ended(*desk, status);
      }
    }
  }

 private:
  void ended(Desk& desk, int status) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return;
    if (WIFEXITED(status))
      throw std::runtime_error(
          fmt::format("{}; the same command goes on from here", desk.error.data()));
    desk.signal = WTERMSIG(status);
    if (desk.signal == SIGINT)
      throw std::runtime_error("interrupted; the same command goes on from here");
    // One death may be the machine's fault, or the user's. Two are the point's.
    desk.deaths = desk.suspect == desk.point ? desk.deaths + 1 : 1;
    desk.suspect = desk.point;
    if (desk.deaths > 2)
      throw std::runtime_error(fmt::format(
          "workers keep dying: {}; the same command goes on from here", strsignal(desk.signal)));
    start(desk);
  }

  void start(Desk& desk) {
    const pid_t parent = getpid();
    const pid_t pid = fork();
    if (pid < 0)
      throw std::runtime_error(fmt::format("cannot start a worker: {}", std::strerror(errno)));
    if (pid > 0) {
      workers_[pid] = &desk;
      return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // so that none outlives a `kill -9` of the sweep
    std::signal(SIGXFSZ, SIG_IGN);     // a file that may not grow is then an error like a full disk
    try {
      if (getppid() == parent) work_at(desk);
    } catch (const std::exception& error) {
      std::strncpy(desk.error.data(), error.what(), desk.error.size() - 1);
      _exit(1);
    }
    _exit(0);
  }

  void work_at(Desk& desk) const {
    if (desk.chunk == none) desk.chunk = board_->next++;
    for (; desk.chunk < std::ssize(chunks_); desk.chunk = board_->next++) {
      journal_.fill(chunks_[desk.chunk], [&](Count point) {
        desk.point = point;
        const bool is_fatal = point == desk.suspect && desk.deaths == 2;
        std::string record =
            is_fatal ? work_.failure_of(
                           point, fmt::format("its worker crashed: {}", strsignal(desk.signal)))
                     : work_.record_of(point);
        ++board_->done;
        return record;
      });
    }
  }

  const Journal& journal_;
  const std::vector<Count>& chunks_;
  const Work& work_;
  Board* board_;
  std::map<pid_t, Desk*> workers_;
};

}  // namespace

void run_workers(const Journal& journal, const std::vector<Count>& chunks, Count workers,
                 const Work& work) {
  Pool(journal, chunks, work).run(workers);
}

Count available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace systolab
