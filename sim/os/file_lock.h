// An advisory lock on a file, which ends with the object or with its process, however that ends.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace systolab::os {

// Some cluster file systems have no locks. There, every lock is granted.
class FileLock {
 public:
  // Makes the file if need be, and holds no lock yet. is_open() is false if it cannot.
  explicit FileLock(const std::filesystem::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // Each waits for the lock: one that no other process may have, or one that several may.
  void own() const;
  void share() const;
  // False if another process has a lock.
  bool try_to_own() const;
  // The same, but also false where there are no locks, since nothing is then known.
  bool is_free() const;

  bool is_open() const { return descriptor_ >= 0; }
  // Both give false, and set errno, if the file cannot be written.
  bool truncate(std::int64_t bytes) const;
  bool append(std::string_view text) const;

 private:
  int descriptor_;
};

}  // namespace systolab::os
