# snakemake --profile profiles/slurm
# The rules state their own memory and time, and both double with each retry.
executor: slurm
jobs: 256
retries: 2
latency-wait: 60

# For your cluster, name your account and partition here and delete the two lines after them.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
slurm-no-account: true
slurm-status-command: squeue # For clusters without accounting. With it, the default, sacct, is better.

# Jobs of a few seconds share an allocation.
groups:
  test_evolved: tests
  diagram: figures
  heat_map: figures
  boundary_figure: boundary_figures
group-components:
  tests: 5
  figures: 5
  boundary_figures: 5
