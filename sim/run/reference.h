// The same samples in fp32, beside a fixed-point run, for each layer's error.
#pragma once

#include "sim/run/run.h"

namespace systolab {

// Keeps a copy of what each layer stores last, wherever that goes.
class LayerOutputs {
 public:
  explicit LayerOutputs(const Plan& plan);

  void record(const WrittenTile& tile);
  std::vector<double> of(std::size_t layer) const;

 private:
  const Plan& plan_;
  std::vector<TensorId> tensors_;
  std::map<TensorId, std::vector<std::byte>> copies_;
};

class Reference {
 public:
  Reference(const Plan& plan, Experiment experiment, const Network& network,
            const std::vector<Feed>& feeds);

  LayerOutputs fixed_outputs;

  // With those of the batch that the fixed-point run has just stored.
  void compare(Count first_sample);
  std::vector<Figures::Error> errors() const;

 private:
  struct Sums {
    double squares = 0, largest = 0, count = 0;
  };

  const Experiment experiment_;
  const Plan plan_;
  Host host_;
  LayerOutputs own_;
  std::vector<Sums> sums_;
};

}  // namespace systolab
