#!/usr/bin/env bash
# Installs systolab in each way that the manual gives, each in a Debian root with nothing else in it.
# It needs root, and the packages that `./dev package` makes. Name some checks, or none for all.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
roots=$root/build/roots

# Runs standard input in a fresh copy of a root, with a clone of the source in /source. The second
# argument names the release, which is Debian 12 if there is none.
in_clean_root() {
  local copy=$roots/$1 release=${2:-bookworm}
  [[ -d $roots/$release ]] || debootstrap --variant=minbase "$release" "$roots/$release" >/dev/null
  rm -rf --one-file-system "$copy"
  cp -a "$roots/$release" "$copy"
  # It reaches the network as the host does, and trusts what the host trusts.
  cp /etc/resolv.conf /etc/hosts /etc/ssl/certs/ca-certificates.crt "$copy/etc/"
  git clone -q "$root" "$copy/source"
  [[ ! -d $root/build/packages ]] || cp -r "$root/build/packages" "$copy/packages"
  { echo "$prelude" && cat; } >"$copy/check.sh"
  # The mounts are the namespace's own, and end with it.
  unshare --mount --pid --fork --mount-proc="$copy/proc" \
    chroot "$copy" env -i PATH=/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive \
    NODE_EXTRA_CA_CERTS=/etc/ca-certificates.crt \
    bash -euo pipefail /check.sh </dev/null
  rm -rf --one-file-system "$copy"
  echo "clean root: $1 passed"
}

prelude=$(
  cat <<'EOF'
mount -t devpts devpts /dev/pts  # one test needs a terminal
add() { apt-get update -qq && apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
as_student() {
  id student >/dev/null 2>&1 || useradd -m student
  runuser -u student -- env -C /home/student HOME=/home/student \
    PATH=/home/student/venv/bin:/usr/bin bash -euo pipefail -c "$1"
}
use_it() {
  as_student '
    systolab run --workload resnet50 | grep "4,089,184,256 MACs"
    systolab lab start 2 --id s1 && test -f 2_dataflows/handout.md
    systolab lab start /source/labs/6_fixed_point --id s1 --solution --out solved
    systolab lab check solved'
}
# NumPy and pandas are Debian's, so that pip needs no index.
pip_install() {
  as_student "python3 -m venv --system-site-packages venv && venv/bin/pip install -q --no-index $*"
  use_it
  as_student 'python3 -c "import systolab; assert systolab.run().layers.macs.sum() == 4089184256"'
}
EOF
)

check_deb() {
  in_clean_root deb <<'EOF'
add /packages/systolab_*.deb
use_it
add /packages/libsystolab-dev_*.deb g++ cmake make
as_student 'cmake -S /source/examples/own_bus -B own_bus >/dev/null && cmake --build own_bus && own_bus/own_bus'
EOF
}

check_wheel() {
  in_clean_root wheel <<'EOF'
add python3-venv python3-pandas
if command -v g++; then exit 1; fi
pip_install /packages/systolab-*.whl
EOF
}

check_git() {
  in_clean_root git <<'EOF'
add git python3-venv python3-pandas python3-wheel $(/source/dev needs)
git config --system safe.directory '*'
pip_install --no-build-isolation git+file:///source
EOF
}

check_readme12() { follow_readme bookworm; }
check_readme13() { follow_readme trixie; }

follow_readme() {
  in_clean_root "readme_$1" "$1" <<'EOF'
cd /source
./dev run 2>/dev/null | grep "4,089,184,256 MACs"
echo "the first result came after $SECONDS s"
./dev test
EOF
}

check_arm64() {
  in_clean_root arm64 <<'EOF'
dpkg --add-architecture arm64
add g++-aarch64-linux-gnu qemu-user cmake ninja-build pkg-config:arm64 protobuf-compiler catch2:arm64 \
  libjs-chart.js nlohmann-json3-dev xtl-dev libfast-float-dev \
  $(/source/dev needs | grep -E '^lib.*-dev$' | grep -v fast-float | sed 's/$/:arm64/')
cmake -S /source -B /arm64 -G Ninja --toolchain /source/cmake/arm64.cmake >/dev/null
cmake --build /arm64 --target systolab_tests | tail -n 20
qemu-aarch64 /arm64/tests/systolab_tests -# '[#levels_test]~[.],[#cases_test]'
EOF
}

mkdir -p "$roots"
(($#)) || set -- deb wheel git readme12 readme13 arm64
for check in "$@"; do "check_$check"; done
