#include "sim/compiler/stream/exchange_stream.h"

namespace systolab {
namespace {

class ExchangeStream : public StepStream {
 public:
  ExchangeStream(const ExchangeOp& op, Emitter& emitter) : op_(op), emitter_(emitter) {}

  Count sharers() const override { return 1; }

  bool emit_tile() override {
    const Plan& plan = emitter_.plan();
    const Count before = emitter_.stores();
    const Strided chunk = Strided::dense(0, plan.tensors[op_.chunk].format.storage,
                                         plan.network.tensors[op_.chunk].elements());
    emitter_.emit(Store{.to = chunk, .over_link = true});
    emitter_.commands.back().awaits[Milestone::store_done] = before;
    return ++sent_ < op_.messages;
  }

 private:
  const ExchangeOp& op_;
  Emitter& emitter_;
  Count sent_ = 0;
};

}  // namespace

std::unique_ptr<StepStream> stream_of(const ExchangeOp& op, const Step& /*step*/,
                                      Emitter& emitter) {
  return emitter.core() == 0 ? std::make_unique<ExchangeStream>(op, emitter) : nullptr;
}

}  // namespace systolab
