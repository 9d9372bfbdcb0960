#!/usr/bin/env bash
# Runs `systolab sweep --slurm` on a real one-node Slurm, which it starts on loopback and stops again.
# It needs root and Debian's slurm-wlm and munge, so `./dev slurm` runs it and `./dev test` does not.
set -euo pipefail

systolab=$(realpath "$1")
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
daemons=()
stop() {
  scancel --user=root 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap stop EXIT

export SLURM_CONF=$work/slurm.conf
node=$(hostname -s)
mkdir state spool
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=4
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
CONF

(umask 077 && head -c 1024 /dev/urandom >munge.key)
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munge.log 2>&1 &
daemons+=($!)
for _ in {1..50}; do [[ -S munge.socket ]] || sleep 0.1; done
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
for _ in {1..30}; do [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]] || sleep 1; done

fail() {
  echo "FAILED: $1" >&2
  tail ./*.log >&2
  exit 1
}
sweep() { "$systolab" sweep --workload lenet5 --vary array.rows=1..12 --vary 'array.dataflow=ws, os' "$@"; }
out="it's a \$folder"
jobs_run() { find "$out/journal" -name 'slurm-*.log' | wc -l; }

sweep --out local >/dev/null
sweep --out "$out" --slurm >/dev/null || fail "the sweep did not finish"
cmp local/sweep.csv "$out/sweep.csv" || fail "the rows differ from a local sweep's"
(($(jobs_run) == 4)) || fail "24 chunks did not go as the 4 tasks that MaxArraySize allows"

rm "$out/sweep.csv" "$out/journal/00005.rows"
sweep --out "$out" --slurm >/dev/null || fail "the second sweep did not finish"
cmp local/sweep.csv "$out/sweep.csv" || fail "the rows differ after a rerun"
(($(jobs_run) == 5)) || fail "more than the missing shard ran again"

sweep --out "$out" --slurm >/dev/null
(($(jobs_run) == 5)) || fail "a finished sweep was submitted again"
echo "3 passed, 0 failed"
