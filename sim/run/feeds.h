// Matches the user's arrays to the network's inputs, and counts the samples in them.
#pragma once

#include "sim/compiler/plan/plan.h"

namespace systolab {

// An array that the user gives.
struct Feed {
  std::string name;    // of the network's input; empty to go by their order
  std::string source;  // for errors
  PackedArray array;
};

class Feeds {
 public:
  Feeds() = default;
  // Throws an InputError for a feed that does not fit its input.
  Feeds(const Plan& plan, Count batch, const std::vector<Feed>& feeds);

  const Feed& operator[](std::size_t input) const { return *feeds_[input]; }
  Count samples() const { return samples_; }
  // The shape of all the samples' outputs, stacked as their inputs were.
  Shape stacked(Shape shape) const;

 private:
  // How a feed's axes relate to its input's.
  enum class Stacking : std::uint8_t { new_axis, first_axis, no_first_axis };

  Count count_samples(const Plan& plan, Count batch, const Feed& feed, const Port& port);

  std::vector<const Feed*> feeds_;  // by input
  Count samples_ = 0;
  Stacking stacking_ = Stacking::first_axis;
};

}  // namespace systolab
