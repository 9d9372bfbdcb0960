// The TLM-2.0 extension that makes one transaction of a whole tile.
#pragma once

#include <tlm>

#include "models/spec/counters.h"
#include "models/spec/strided.h"

namespace systolab {

// It is ignorable. The payload is a plain transaction on the tile's first bytes. A target that
// knows the extension moves the whole tile instead, and sets `served` before it ends the request
// phase. Otherwise the initiator sends the rest as plain transactions.
struct StridedExtension : tlm::tlm_extension<StridedExtension> {
  Runs runs{Strided{}};       // from the payload's address, which an interconnect may change
  std::byte* data = nullptr;  // the runs end to end; null in a run without values
  bool served = false;
  Count packed_bytes = 0;  // if not 0, the tile is compressed to one run of this many
  DramCounters counters;   // what the transfer cost a DRAM

  tlm_extension_base* clone() const override { return new StridedExtension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const StridedExtension&>(other);
  }
};

}  // namespace systolab
