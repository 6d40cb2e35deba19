# The whole study in small, on top of config.yaml: snakemake --configfile config/quick.yaml
# It shows that everything runs. Its figures are too noisy to quote.
name: quick

cases:
  de: {confirmed: [differ, wins]}
  shade_cma_textbook: {confirmed: [differ], work: {differ: 15000}}
  saturate_mirror: {confirmed: [differ_few]}

gp: {runs: 2, generations: 30, fill: 40}
tuning: {runs: 2, crossover_rates: [0.9], mutation_rates: [0.1, 0.3], fills: [40]}
test: {budget: 2000, runs: 7}
baselines: {cec2005: [9, 15, 21], sbox: [3]}
audit: {runs: 100, control_runs: 1}

confirmed:
  searches:
    differ: {count: 1, work: 15000}
    differ_few: {count: 1, work: 15000}
    wins: {goals: [first-wins], count: 1, work: 15000}

boundary: {functions: [5, 13], instances: [1, 2, 3, 4], dims: [5], budget_per_dim: 400, window: 500}
