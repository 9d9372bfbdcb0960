#!/usr/bin/env bash
# Runs the tests that are nearest to some changed files, for `./dev check`.
# usage: nearest.sh BUILD, with the files' names on standard input, each ended by a NUL.
set -euo pipefail
build=$1

# Each name is a file NAME_test.cpp, or one of the suites pages_chromium, python and install.
tests_of() {
  case $1 in
    tests/*_test.cpp) basename "$1" _test.cpp ;;
    *.md | results/*) echo generated ;;&
    labs/* | sim/lab/* | sim/cli/lab.cpp) echo lab ;;
    sim/report/pages/* | tests/pages/*) echo pages_chromium notes ;;
    python/* | tests/python/*) echo python ;;
    packaging/* | examples/* | cmake/* | *CMakeLists.txt) echo install ;;
    *.sv | sim/testbench/* | sim/cli/testbench.cpp) echo rtl ;;
    *scalesim* | sim/workload/topology.*) echo scalesim onnx_faults ;;
    *sweep*) echo sweep stored notes ;;
    models/dram/* | configs/dram/*) echo dram files stored validation generated ;;
    models/memory/* | models/control/*) echo protocol scoreboard cores commands cases stored ;;
    models/*) echo levels array_model cases values stored ;;
    sim/workload/onnx/*) echo onnx_import onnx_nodes onnx_models onnx_faults ;;
    sim/workload/* | workloads/*) echo builtin values onnx_import onnx_faults ;;
    sim/compiler/*) echo mapper memories cases sparsity training winograd cores commands stored ;;
    sim/cost/* | configs/technology/*) echo energy files stored validation generated ;;
    sim/experiment/* | sim/input/* | sim/os/* | configs/*) echo settings files limits notes stored ;;
    sim/run/*) echo cases values training bound notes stored ;;
    sim/* | tests/support/* | tests/data/*) echo run traces notes stored ;;
  esac
}

run_one() {
  if [[ $1 =~ ^(pages_chromium|python|install)$ ]]; then
    output=$(ctest --test-dir "$build" --output-on-failure --tests-regex "^$1$")
  else
    output=$("$build/tests/systolab_tests" --filenames-as-tags "[#$1_test]~[.]" 2>&1)
  fi || { echo "$output" && return 1; }
  echo "dev: the tests of $1 pass"
}

export build
export -f run_one
# shellcheck disable=SC2016  # the inner shell expands it
while IFS= read -rd '' file; do tests_of "$file"; done | tr ' ' '\n' | sort -u |
  xargs -r -n 1 -P "$(nproc)" bash -c 'run_one "$0"'
