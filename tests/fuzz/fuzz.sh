#!/usr/bin/env bash
# fuzz.sh BUILD SECONDS [READER]...: fuzzes each reader for so long, from the project's own files.
# What it has learnt, and any input that fails, stay in BUILD/fuzz.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$1 seconds=$2
shift 2
(($#)) || set -- experiment onnx topology cfg trace commands answers verilog npy result
systolab=$build/systolab

# Writes the reader's first inputs into the working folder.
seed() {
  case $1 in
    experiment)
      cp "$root"/configs/{examples,presets}/* .
      for file in "$root"/workloads/*; do { echo workload: && sed 's/^/  /' "$file"; } >"${file##*/}"; done
      "$systolab" run --workload xor --json >resolved.yaml
      cp "$root"/tests/fuzz/seeds/*.yaml .
      ;;
    onnx)
      for file in /usr/share/libonnx-testdata/data/node/*/model.onnx; do
        folder=${file%/*} && cp "$file" "${folder##*/}"
      done
      ;;
    topology) cp "$root"/tests/fuzz/seeds/*.csv . ;;
    cfg) cp "$root"/tests/fuzz/seeds/*.cfg . ;;
    trace) "$systolab" run --workload xor --dram-trace xor.trace >/dev/null ;;
    commands) cp "$root"/tests/fuzz/seeds/*.txt . ;;
    answers) rm -rf ../lab && "$systolab" lab start "$root/labs/1_im2col" --id s1 --solution --out ../lab >/dev/null && cp ../lab/answers.yaml . ;;
    verilog) cp "$root"/labs/7_verilog/solution/*.sv . ;;
    npy) cp "$root"/labs/digits/{b3,labels}.npy . ;;
    result) "$systolab" run --gemm m=2,k=2,n=2 --json >result.json ;;
  esac
}

status=0
for reader in "$@"; do
  mkdir -p "$build/fuzz/$reader" && cd "$build/fuzz/$reader"
  seed "$reader"
  if READER=$reader "$build/tests/systolab_fuzz" -max_total_time="$seconds" -timeout=20 -max_len=8192 \
    -rss_limit_mb=4096 -artifact_prefix="../$reader-" . >"../$reader.log" 2>&1; then
    echo "$reader: $(tail -n 1 "../$reader.log")"
  else
    echo "$reader: FAILED; see $build/fuzz/$reader.log"
    status=1
  fi
done
exit $status
