#!/usr/bin/env bash
# Installs a build under a new prefix, and uses the program, its pages and its library from there.
set -euo pipefail
source_folder=$(cd "$(dirname "$0")/../.." && pwd)
build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$build" --prefix prefix >/dev/null
export PATH=$work/prefix/bin:$PATH
grep -q '^\.SS sweep' prefix/share/man/man1/systolab.1

# shellcheck source=packaging/completion.bash
source prefix/share/bash-completion/completions/systolab
completes() {
  COMP_WORDS=(systolab "${@:2}")
  COMP_CWORD=$(($# - 1))
  _systolab systolab "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
  [[ ${COMPREPLY[*]} == "$1" ]] || { echo "completed ${*:2} as: ${COMPREPLY[*]}" && return 1; }
}
completes sweep sw
completes --workload run --wo
completes "resnet18 resnet50" run --workload res
completes 2_dataflows lab start 2

for example in own_bus own_array; do
  cp -r "$source_folder/examples/$example" .
  cmake -S $example -B $example/build -DCMAKE_PREFIX_PATH="$work/prefix" "$@" >/dev/null
  cmake --build $example/build
done
own_bus/build/own_bus | grep 'outputs 22 28 49 64'

own_array() { own_array/build/own_array "$@"; }
own_array check
# By hand: four folds, each of preload 4 + stream 5 + fill 3 cycles.
echo '{base: textbook, array: {size: 4x4, dataflow: broadcast}, workload: [{type: gemm, m: 5, k: 8, n: 8}]}' >x.yaml
own_array run x.yaml --json --out results | grep -E '^    "cycles": 48,'
test -s results/report.html
own_array explain x.yaml | grep 'preload 4 + stream T + fill 3'
own_array sweep x.yaml --vary array.dataflow=ws,broadcast --out sweep >/dev/null
grep '^ws,ok,60,' sweep/sweep.csv >/dev/null
grep '^broadcast,ok,48,' sweep/sweep.csv >/dev/null
if own_array animate x.yaml 2>refusal; then exit 1; fi
grep 'an animation is for the systolic array' refusal
