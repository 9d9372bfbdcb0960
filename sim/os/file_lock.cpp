#include "sim/os/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace systolab::os {

FileLock::FileLock(const std::filesystem::path& file)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {}

FileLock::~FileLock() { close(descriptor_); }

void FileLock::own() const { flock(descriptor_, LOCK_EX); }

void FileLock::share() const { flock(descriptor_, LOCK_SH); }

bool FileLock::try_to_own() const { return is_free() || errno != EWOULDBLOCK; }

bool FileLock::is_free() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

bool FileLock::truncate(std::int64_t bytes) const { return ftruncate(descriptor_, bytes) == 0; }

bool FileLock::append(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = write(descriptor_, text.data(), text.size());
    if (written <= 0) return false;
    text.remove_prefix(written);
  }
  return true;
}

}  // namespace systolab::os
