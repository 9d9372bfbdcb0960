// Signals. A handler may interrupt any code, so it must not allocate memory or take a lock.
#pragma once

namespace systolab::os {

// Calls `clean_up` when Ctrl-C, `kill` or a closed terminal ends the process.
void on_termination(void (*clean_up)());

// Makes a write past the limit on a file's size fail, as on a full disk, and not end the process.
void survive_file_size_limit();

// Calls `tick` once a second, until stop_timer(). That is safe in a signal handler.
void start_timer(void (*tick)());
void stop_timer();

}  // namespace systolab::os
