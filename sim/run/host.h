// The host's part in a run with values: it puts weights and inputs into DRAM, and takes outputs
// out.
#pragma once

#include "sim/compiler/plan/plan.h"
#include "sim/run/feeds.h"
#include "sim/run/simulate.h"

namespace systolab {

class Host {
 public:
  // `first_weights` are for constants that have no values of their own. Throws an InputError for a
  // feed that does not fit its input.
  Host(const Plan& plan, const Experiment& experiment, const std::vector<Feed>& feeds,
       std::map<TensorId, Values> first_weights = {});

  // The biases and scales, for the commands.
  const PlanValues& values() const { return values_; }

  Count samples() const { return feeds_.samples(); }
  // Fills the DRAM for the batch that starts at `first_sample`.
  void load(std::byte* dram, Count first_sample);
  void unload(const std::byte* dram, Count first_sample);
  // `others`, and those two for simulate() to call.
  Probes probes(Count first_sample, Probes others = {});
  // After a step of training: the next starts from the weights and biases that it left.
  void keep_updates(const std::byte* dram);
  PackedArray constant(TensorId tensor) const;

  std::vector<PackedArray> outputs;
  std::vector<Count> overflows;  // by layer, of values that did not fit their fixed-point format

 private:
  const Values& values_of(TensorId constant) const;
  void read_channel_values(const Experiment& experiment);
  // All of a sample, or `most` of its values from `first` on.
  std::vector<double> sample_of(TensorId tensor, Count sample, Count first = 0,
                                Count most = Count{1} << 48) const;
  std::vector<double> look_up(const Lookup& lookup, Count sample);
  void encode(TensorId tensor, const std::vector<double>& values, bool are_words,
              const std::string& source, std::vector<Word>& words);
  void write(TensorId tensor, const std::vector<Word>& words, std::byte* dram) const;

  const Plan& plan_;
  const Count batch_;
  const std::map<TensorId, Values> first_weights_;
  PlanValues values_;
  Feeds feeds_;
  std::vector<int> first_reader_;  // by tensor: a layer
  std::vector<std::byte> constants_;
  std::map<TensorId, std::vector<double>> tables_;
};

// A whole tensor's words, in row-major order, from the memory that `placement` is in.
std::vector<Word> read_tensor(const Placement& placement, const std::byte* memory);

}  // namespace systolab
