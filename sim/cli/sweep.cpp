#include <iostream>

#include "sim/cli/experiment_options.h"
#include "sim/cli/progress.h"
#include "sim/os/process.h"
#include "sim/report/header.h"
#include "sim/run/model_version.h"
#include "sim/sweep/folder.h"
#include "sim/sweep/output/files.h"
#include "sim/sweep/slurm.h"
#include "sim/sweep/workers.h"

namespace systolab {
namespace {

void add_options(po::options_description& options) {
  auto add = options.add_options();
  add("out", one("DIR"), "write sweep.csv there; the same command goes on from what it holds");
  add("vary", several("KEY=A,B,C"),
      "an axis: a list, or FROM..TO with :STEP or *FACTOR; KEY+KEY move together");
  add("constraint", several("'METRIC<=X'"), "leave out the points that break this");
  add("minimize", several("METRIC"), "an objective; latency, energy and area if none is given");
  add("maximize", several("METRIC"), "likewise");
  add("sample", one("N"), "draw this many of the points");
  add("seed", one("S"), "for --sample");
  add("layer-rows", "write sweep_layers.csv too, with a row for each layer");
  add("jobs,j", one("N"), "worker processes; all cores by default");
  add("overwrite", "replace another sweep's results in DIR");
  add("shard", one("I/N"), "run only one of N parts; the last to finish merges them");
  add("merge", "run nothing, and merge the finished shards");
  add("slurm", "run the shards as a Slurm job array, and merge them");
  add("slurm-shards", one("N"), "at most this many; 100 by default");
  add("sbatch", several("OPTION"), "pass this on to sbatch, as in --sbatch=--partition=short");
  add_experiment_options(options);
  add_value_options(options);
}

Count number(const Arguments& arguments, const char* option, Count least, Count otherwise) {
  const std::optional<std::string> text = arguments.text(option);
  return text ? typed(*text, fmt::format("--{}", option)).as_integer(least, Count{1} << 50)
              : otherwise;
}

Sweep read_sweep(const Arguments& arguments) {
  Sweep sweep(read_settings(arguments, arguments.positional), read_values(arguments));
  for (const std::string& axis : arguments.all("vary")) sweep.vary(axis);
  if (arguments.has("seed") && !arguments.has("sample"))
    throw InputError("--seed needs --sample, the number of points to draw");
  if (arguments.has("sample"))
    sweep.space.sample(number(arguments, "sample", 1, 0), number(arguments, "seed", 0, 0));
  for (const std::string& text : arguments.all("constraint"))
    sweep.constraints.push_back(typed(text, "--constraint"));
  if (arguments.has("minimize") || arguments.has("maximize"))
    sweep.minimized = sweep.maximized = {};
  for (const std::string& text : arguments.all("minimize"))
    sweep.minimized.push_back(typed(text, "--minimize"));
  for (const std::string& text : arguments.all("maximize"))
    sweep.maximized.push_back(typed(text, "--maximize"));
  sweep.layer_rows = sweep.layer_rows || arguments.has("layer-rows");
  sweep.check();
  return sweep;
}

Shard read_shard(const Arguments& arguments) {
  const std::string text = arguments.text("shard").value_or("1/1");
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw InputError("--shard {}: expected I/N, as in `--shard 2/8`", text);
  const Count count = typed(text.substr(slash + 1), "--shard").as_integer(1, 1 << 20);
  return {typed(text.substr(0, slash), "--shard").as_integer(0, count), count};
}

Count missing_points(const Journal& journal, const std::vector<Count>& chunks) {
  Count points = 0;
  for (const Count chunk : chunks) points += journal.missing_in(chunk);
  return points;
}

void submit(const Arguments& arguments, const Journal& journal) {
  Words command{os::own_program(), "sweep"};
  std::ranges::copy_if(arguments.words, std::back_inserter(command), [](const std::string& word) {
    return word != "--slurm" && word != "--overwrite";
  });
  run_on_slurm(journal,
               {command, arguments.all("sbatch"), number(arguments, "slurm-shards", 1, 100),
                [](const std::string& line) { std::cerr << line << '\n'; }});
}

void add_caveats(const Sweep& sweep, const Journal& journal, SweepSummary& summary) {
  const Count version = journal.identity().model_version;
  if (version != model_version)
    summary.add_note(
        fmt::format("These rows were simulated by version {} of the model, and this is version {}. "
                    "--overwrite simulates them again.",
                    version, model_version));
  if (version == first_model_version && summary.ranks_by_accuracy())
    summary.add_note(
        "Where that version could not compute in a point's own format, it gave the accuracy of "
        "fp32.");
  if (summary.ranks_by_energy() && journal.objective().empty() && !sweep.has_mapping_objective())
    summary.add_note(
        "Each design is mapped for latency, and may take less energy with "
        "--set mapping.objective=energy.");
}

std::string header_of(Sweep& sweep) {
  const Experiment experiment = sweep.experiment_at(sweep.sound_point());
  const Network& network = sweep.network_at(sweep.sound_point(), experiment);
  name_assumed_weights(network);
  const std::vector<std::string> varied = sweep.varied_keys();
  return shared_header_text(experiment, network, {varied.begin(), varied.end()});
}

// `systolab run`, with those of this command's arguments that make the experiment.
Words run_command_of(const Arguments& arguments, const Sweep& sweep, const Journal& journal) {
  Words words{"systolab", "run"};
  words.insert(words.end(), arguments.positional.begin(), arguments.positional.end());
  po::options_description shared;
  add_experiment_options(shared);
  add_value_options(shared);
  for (const auto& option : shared.options()) {
    const std::string& name = option->long_name();
    if (!arguments.has(name.c_str())) continue;
    if (option->semantic()->max_tokens() == 0) {
      words.push_back("--" + name);
      continue;
    }
    const bool is_single =
        boost::any_cast<std::string>(&arguments.options[name].value()) != nullptr;
    for (const std::string& value :
         is_single ? Words{*arguments.text(name.c_str())} : arguments.all(name.c_str()))
      words.insert(words.end(), {"--" + name, value});
  }
  if (sweep.is_in_settings()) words.insert(words.end(), {"--set", "sweep=null"});
  if (!journal.objective().empty())
    words.insert(words.end(), {"--set", "mapping.objective=" + journal.objective()});
  return words;
}

void execute(const Arguments& arguments) {
  const std::optional<std::filesystem::path> folder = arguments.text("out");
  if (!folder) throw InputError("--out DIR is missing; a sweep writes its rows there");
  if (arguments.options.count("shard") + arguments.options.count("merge") +
          arguments.options.count("slurm") >
      1)
    throw InputError("give only one of --shard, --merge and --slurm");
  Sweep sweep = read_sweep(arguments);
  const SweepRows rows(sweep);
  SweepSummary summary(sweep, rows.keys());
  const Shard shard = read_shard(arguments);
  const Count workers = number(arguments, "jobs", 1, os::available_cores());
  const std::string fingerprint = sweep.fingerprint();
  const std::string objective =
      sweep.has_mapping_objective() ? "" : summary.mapping_objective(rows.constrained_metrics());
  const auto keep_old_rows = [&](const Journal& old) {
    const Count version = old.identity().model_version;
    if (arguments.has("merge"))
      throw InputError(
          "{}: the rows here are from version {} of the model, and some are missing; copy in their "
          "shards, or leave --merge out to simulate every point with version {}",
          folder->string(), version, model_version);
    note(
        fmt::format("the rows so far are from version {} of the model, and this is version {}. "
                    "They are kept in {}, and every point is simulated again.",
                    version, model_version, write_old_rows(*folder, sweep, rows, old).string()));
  };
  const SweepFolder own_folder(*folder, identity_of(fingerprint, sweep.space.size()), objective,
                               {arguments.has("overwrite"), keep_old_rows});
  const Journal& journal = own_folder.journal();
  if (!journal.objective().empty()) sweep.map_for(journal.objective());
  add_caveats(sweep, journal, summary);
  summary.header = header_of(sweep);
  summary.command = run_command_of(arguments, sweep, journal);

  if (arguments.has("slurm")) {
    submit(arguments, journal);
  } else if (!arguments.has("merge")) {
    const std::vector<Count> chunks = shard.missing_chunks(journal);
    const Count missing = missing_points(journal, chunks);
    const Count total = shard.count > 1 ? missing : journal.points();
    ProgressBar bar(total, total - missing);
    run_workers(journal, chunks, workers,
                {[&](Count point) { return rows.record_of(point); },
                 [&](Count point, const std::string& why) { return rows.failure_of(point, why); },
                 [&](Count done) { bar.show(done); }});
  }
  if (sweep.fingerprint() != fingerprint) {
    own_folder.discard_journal();
    throw InputError(
        "a file that the sweep reads changed while it ran, so its rows were dropped; run it again");
  }

  if (const Count missing = missing_points(journal, Shard{}.missing_chunks(journal)); missing > 0) {
    if (arguments.has("merge"))
      throw InputError(
          "{}: {} of the {} points are missing; run their shards, or the same command without "
          "--merge",
          folder->string(), missing, journal.points());
    return print(fmt::format("This shard is done, and the others still lack {} of the {} points.\n",
                             missing, journal.points()));
  }
  write_sweep_files(*folder, sweep, rows, journal, summary);
  print(summary.text() +
        fmt::format("\nEvery point is in {}, and plotted in report.html beside it.\n",
                    (*folder / "sweep.csv").string()));
}

}  // namespace

const Subcommand sweep_command{
    "sweep",
    "[FILE.yaml] --out DIR [OPTIONS]",
    "Simulate many designs, and find the best.",
    "  systolab sweep --workload resnet18 --vary array.size=8x8,16x16,32x32 --vary "
    "array.dataflow=ws,os --out sizes\n"
    "  systolab sweep --gemm m=256,k=256,n=256 --vary array.rows+array.cols=4..64:4 --constraint "
    "'area<=4' --out squares\n"
    "  systolab sweep area_budget --out budget\n",
    0,
    1,
    add_options,
    execute};

}  // namespace systolab
