#!/usr/bin/env bash
# Run a command against a private one-node Slurm: tools/one_node_slurm.sh snakemake --profile profiles/slurm ...
#
# It needs root and Debian's slurm-wlm, munge and iproute2. Everything runs in namespaces of its own:
# the network has only loopback, the machine's /etc/slurm is untouched, and the daemons end with the command.
set -euo pipefail

if [ -z "${ONE_NODE_SLURM:-}" ]; then
  for program in slurmctld slurmd munged ip; do
    command -v "$program" >/dev/null || { echo "$program is missing: apt-get install slurm-wlm munge iproute2" >&2; exit 1; }
  done
  ONE_NODE_SLURM=$(mktemp -d)
  export ONE_NODE_SLURM
  trap 'rm -rf "$ONE_NODE_SLURM"' EXIT
  unshare --net --mount --uts --pid --fork --mount-proc --kill-child bash "$0" "$@"
  exit
fi

state=$ONE_NODE_SLURM
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm's name lookup wants an address besides 127.0.0.1.
mkdir "$state"/{etc,controller,node}
chmod 755 "$state"

cat >"$state/etc/slurm.conf" <<CONF
ClusterName=one
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=${SLURM_NODE_CPUS:-5} RealMemory=8000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
# The executor plugin drops SLURM_CONF, so the file has to be in the usual place.
mount --bind "$state/etc" /etc/slurm

mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munged.pid" --log-file "$state/munged.log" --seed-file "$state/munged.seed"
slurmctld
slurmd

for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.5
done
tail "$state"/slurm*.log >&2
echo "Slurm did not start." >&2
exit 1
