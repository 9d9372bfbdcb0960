#include "sim/sweep/workers.h"

#include <fmt/core.h>

#include <atomic>
#include <thread>

#include "sim/os/children.h"

namespace systolab {
namespace {

constexpr Count none = -1;

// How far a worker has come. It outlives the worker, so that another can go on after a crash.
struct WorkerProgress {
  std::atomic<Count> chunk = none;
  std::atomic<Count> point = none;
  std::array<char, 512> error{};
};

// In memory that the processes share.
struct SharedProgress {
  std::atomic<Count> next_chunk = 0;
  std::atomic<Count> points_done = 0;
  std::array<WorkerProgress, 1024> workers;
};

struct Worker {
  WorkerProgress* progress = nullptr;
  std::optional<os::Child> process;  // none once it has finished
  Count crash_point = none;          // at which it last crashed
  int crashes = 0;                   // in a row, at that point
  std::string crash_signal;
};

class Pool {
 public:
  Pool(const Journal& journal, const std::vector<Count>& chunks, const Work& work)
      : journal_(journal), chunks_(chunks), work_(work) {}

  void run(Count wanted) {
    std::vector<Worker> workers(
        std::min<Count>({wanted, std::ssize(chunks_), std::ssize(shared_->workers)}));
    for (std::size_t index = 0; index < workers.size(); ++index) {
      workers[index].progress = &shared_->workers[index];
      start(workers[index]);
    }
    const auto is_running = [](const Worker& worker) { return worker.process.has_value(); };
    for (int pause = 1; std::ranges::any_of(workers, is_running); pause = std::min(pause + 1, 50)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(pause));
      work_.progress(shared_->points_done);
      for (Worker& worker : workers) {
        if (!worker.process) continue;
        if (const auto end = worker.process->poll()) handle_end(worker, *end);
      }
    }
  }

 private:
  [[noreturn]] static void give_up(std::string_view why) {
    throw std::runtime_error(fmt::format("{}; the same command goes on from here", why));
  }

  void handle_end(Worker& worker, const os::Child::End& end) {
    worker.process.reset();
    if (end.status != 0) give_up(worker.progress->error.data());
    if (end.was_interrupted) give_up("interrupted");
    if (end.signal.empty()) return;
    // One crash may be the machine's fault, or the user's. Two at one point are that point's.
    worker.crashes = worker.crash_point == worker.progress->point ? worker.crashes + 1 : 1;
    worker.crash_point = worker.progress->point;
    worker.crash_signal = end.signal;
    if (worker.crashes > 2) give_up("workers keep dying: " + end.signal);
    start(worker);
  }

  void start(Worker& worker) {
    worker.process.emplace([&] {
      try {
        fill_chunks(worker);
        return 0;
      } catch (const std::exception& error) {
        auto& text = worker.progress->error;
        std::string_view(error.what()).copy(text.data(), text.size() - 1);
        return 1;
      }
    });
  }

  // Runs in the worker's own process.
  void fill_chunks(const Worker& worker) const {
    WorkerProgress& progress = *worker.progress;
    if (progress.chunk == none) progress.chunk = shared_->next_chunk++;
    for (; progress.chunk < std::ssize(chunks_); progress.chunk = shared_->next_chunk++) {
      journal_.fill(chunks_[progress.chunk], [&](Count point) {
        progress.point = point;
        const bool is_fatal = point == worker.crash_point && worker.crashes == 2;
        std::string record =
            is_fatal ? work_.failure_of(point, "its worker crashed: " + worker.crash_signal)
                     : work_.record_of(point);
        ++shared_->points_done;
        return record;
      });
    }
  }

  const Journal& journal_;
  const std::vector<Count>& chunks_;
  const Work& work_;
  const std::shared_ptr<void> memory_ = os::shared_memory(sizeof(SharedProgress));
  SharedProgress* const shared_ = new (memory_.get()) SharedProgress;
};

}  // namespace

void run_workers(const Journal& journal, const std::vector<Count>& chunks, Count workers,
                 const Work& work) {
  Pool(journal, chunks, work).run(workers);
}

}  // namespace systolab
