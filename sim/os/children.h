// Child processes that run a function of this program, and memory that they share with it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace systolab::os {

// Zeroed memory, which children that start later share with this process.
std::shared_ptr<void> shared_memory(std::size_t bytes);

// A copy of this process. It is killed when this object goes, or when this process ends.
class Child {
 public:
  // The child calls `work`, and exits with the status that it gives.
  explicit Child(const std::function<int()>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  struct End {
    int status = 0;                // if it exited
    std::string signal;            // or else the description of the signal that killed it
    bool was_interrupted = false;  // by Ctrl-C
  };
  // Nothing while it is running. Must not be called again once it has given the end.
  std::optional<End> poll();

 private:
  int id_;
};

}  // namespace systolab::os
