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

cp -r "$source_folder/examples/own_bus" .
cmake -S own_bus -B own_bus/build -DCMAKE_PREFIX_PATH="$work/prefix" "$@" >/dev/null
cmake --build own_bus/build
own_bus/build/own_bus | grep 'outputs 22 28 49 64'
