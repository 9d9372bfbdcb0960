// Groups of the bench on inputs that are far from the usual ones.
#pragma once

namespace systolab::bench {

void start_up();
void wide();
void growth();

}  // namespace systolab::bench
