# Each rule has a digest of its code as a parameter. Snakemake's own `code` trigger is left out,
# since it reruns a job when its script is merely touched.
rerun-triggers: [mtime, params, input, software-env]
rerun-incomplete: true
scheduler: greedy
cores: all
