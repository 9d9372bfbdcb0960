// What a sweep found: its best designs, its Pareto front, and what bounds its points.
#pragma once

#include "sim/sweep/output/rows.h"

namespace systolab {

class SweepSummary {
 public:
  // Throws an InputError for an objective that is not a metric.
  SweepSummary(const Sweep& sweep, std::vector<std::string> keys);

  struct Objective {
    std::size_t metric;
    double sign;  // -1 to maximise
  };
  struct Design {
    Count point;
    std::vector<std::string> settings;
    std::string bound;
    std::vector<double> costs;  // by objective; less is better
  };

  // What the mapper should minimise for these objectives and constraints: `energy` or `edp`, or
  // else nothing.
  std::string mapping_objective(const std::vector<std::size_t>& constrained_metrics) const;
  bool ranks_by_energy() const;
  bool ranks_by_accuracy() const;

  void add(Count point, const StoredRow& row);
  // On the whole sweep.
  void add_note(std::string note) { own_notes_.push_back(std::move(note)); }
  // Those, and the points' own, each with the number of points that have it.
  std::vector<std::string> notes() const;

  std::string header;  // see shared_header_text()
  // The words of a `systolab run` with the settings that the points share.
  std::vector<std::string> command;
  Count ok = 0, excluded = 0, failed = 0;  // points: by their status

  const std::vector<Objective>& objectives() const { return objectives_; }
  // Whether points that differ in this key do different work, and so are never ranked together.
  bool is_work_key(std::size_t key) const { return std::ranges::count(work_keys_, key) > 0; }
  // Of designs that tie on every objective, only the first.
  std::vector<Design> front() const;
  std::string text() const;

  static std::string file_of(Count point);

 private:
  void count_notes(const StoredRow& row);
  std::vector<std::string> cells_of(const std::string& label, const Design& design) const;

  std::vector<std::string> keys_;
  std::vector<Objective> objectives_;
  // One network's latency says nothing of another's, so each work has a front of its own.
  std::vector<std::size_t> work_keys_;
  std::map<std::string, std::size_t> front_of_;
  std::vector<std::vector<Design>> fronts_;
  std::map<std::string, Count> bounds_;

  std::string first_failure_;
  std::vector<std::string> own_notes_;
  std::map<std::string, Count, std::less<>> point_notes_;
  bool has_more_notes_ = false;
};

}  // namespace systolab
