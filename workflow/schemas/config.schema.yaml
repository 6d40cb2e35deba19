description: The study's configuration.
type: object
additionalProperties: false
required: [name, seed, cases, training, gp, trees, landscape, tuning, test, baselines, audit, confirmed, boundary, style]
properties:
  name: {description: 'Results go to results/<name>/. It has letters, digits, _ and -, and is not `reference`.', type: string,
    pattern: '^(?!reference$)[A-Za-z0-9_-]+$'}
  seed: {description: Every other seed is derived from this one., type: integer, minimum: 0, maximum: 9007199254740992}
  cases:
    description: Pairs of optimizers, by name. Set a case to null to drop it.
    type: object
    propertyNames: {description: 'A name has letters, digits, _ and -, and starts with a letter.', pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
    additionalProperties:
      description: A case.
      type: [object, 'null']
      additionalProperties: false
      required: [optimizers]
      properties:
        optimizers:
          description: The two optimizers, written as on the command line.
          type: array
          items: {type: string}
          minItems: 2
          maxItems: 2
        test_optimizers:
          description: The two in the test phase, if their settings differ there.
          type: array
          items: {type: string}
          minItems: 2
          maxItems: 2
        position: {description: 'Where the case stands in tables and in the labels h1, h2, ... The default is last.', type: integer,
          minimum: 1, maximum: 1000000000}
        paper: {description: 'Whether to run the paper protocol, the test phase and the audit. The default is true.', type: boolean}
        confirmed:
          description: The entries of confirmed.searches to run. The default is none.
          type: array
          items: {type: string}
          minItems: 0
          uniqueItems: true
        work:
          description: This case's own work for some of those entries. Slow optimizers need less.
          type: object
          propertyNames: {description: 'A name has letters, digits, _ and -, and starts with a letter.', pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
          additionalProperties: {description: Runs of each optimizer., type: integer, minimum: 100, maximum: 1000000000}
  training:
    description: Where the paper protocol scores a formula.
    type: object
    additionalProperties: false
    required: [dim, budget]
    properties:
      dim: {description: Dimensions., type: integer, minimum: 2, maximum: 200}
      budget: {description: Evaluations in one run., type: integer, minimum: 1, maximum: 25000000}
  gp:
    description: The paper protocol.
    type: object
    additionalProperties: false
    required: [runs, generations, population, repetitions, streams, pooled, bins, crossover_rate, mutation_rate, fill]
    properties:
      runs: {description: GP runs for each case., type: integer, minimum: 1, maximum: 1000}
      generations: {description: Generations in a GP run., type: integer, minimum: 1, maximum: 1000000000}
      population: {description: Candidates in a generation., type: integer, minimum: 1, maximum: 10000}
      repetitions: {description: Seeds that every candidate is scored on., type: integer, minimum: 1, maximum: 1000}
      streams:
        description: Whether the two optimizers draw the same random numbers.
        type: string
        enum: [shared, independent]
      pooled: {description: 'Pool the points of all runs (Algorithm 2), or average the d of each run (Section IV).', type: boolean}
      bins: {description: 'Bins of FDC, and of neutrality.', type: integer, minimum: 1, maximum: 100}
      crossover_rate: {description: Used when tuning is off., type: number, minimum: 0, maximum: 1}
      mutation_rate: {description: Used when tuning is off., type: number, minimum: 0, maximum: 1}
      fill: {description: 'The paper''s s, the cells to fill before breeding starts. Used while the rates are tuned, and
          when tuning is off.', type: integer, minimum: 1, maximum: 1000000000}
  trees:
    description: What formulas are made of.
    type: object
    additionalProperties: false
    required: [primitives, constants, first_heights, mutation_heights, max_height]
    properties:
      primitives:
        description: The operators.
        type: array
        items:
          type: string
          enum: [add, sub, mul, div, pow, neg, sqrt, sin, cos, abs, exp, log]
        minItems: 1
        uniqueItems: true
      constants:
        description: The lowest and highest whole-number constant.
        type: array
        items: {type: integer, minimum: -1000000, maximum: 1000000}
        minItems: 2
        maxItems: 2
      first_heights:
        description: The range of heights of new trees.
        type: array
        items: {type: integer, minimum: 0, maximum: 12}
        minItems: 2
        maxItems: 2
      mutation_heights:
        description: The range of heights of the subtrees that mutation inserts.
        type: array
        items: {type: integer, minimum: 0, maximum: 12}
        minItems: 2
        maxItems: 2
      max_height: {description: A taller child is replaced by its parent., type: integer, minimum: 1, maximum: 100}
  landscape:
    description: FDC and neutrality.
    type: object
    additionalProperties: false
    required: [samples, steps, step_size, epsilon]
    properties:
      samples: {description: Uniform samples for FDC., type: integer, minimum: 3, maximum: 1000000}
      steps: {description: Points of the random walk., type: integer, minimum: 2, maximum: 1000000}
      step_size: {description: A step adds up to this to each coordinate., type: number, minimum: 0, maximum: 10}
      epsilon: {description: A smaller change of value is neutral., type: number, minimum: 0, maximum: 1000000000}
  tuning:
    description: Tuning of the two rates, and then of s.
    type: object
    additionalProperties: false
    required: [enabled, case, runs, crossover_rates, mutation_rates, fills]
    properties:
      enabled: {description: 'false pins gp.crossover_rate, gp.mutation_rate and gp.fill, and skips tuning.', type: boolean}
      case: {description: The case to tune on., type: string}
      runs: {description: GP runs for each setting., type: integer, minimum: 1, maximum: 1000}
      crossover_rates:
        description: One axis of the grid.
        type: array
        items: {type: number, minimum: 0, maximum: 1}
        minItems: 1
        uniqueItems: true
      mutation_rates:
        description: The other axis.
        type: array
        items: {type: number, minimum: 0, maximum: 1}
        minItems: 1
        uniqueItems: true
      fills:
        description: The values of s.
        type: array
        items: {type: integer, minimum: 1, maximum: 1000000000}
        minItems: 1
        uniqueItems: true
  test:
    description: The test phase.
    type: object
    additionalProperties: false
    required: [dim, budget, runs, streams]
    properties:
      dim: {description: Dimensions., type: integer, minimum: 2, maximum: 200}
      budget: {description: Evaluations in one run., type: integer, minimum: 1, maximum: 25000000}
      runs: {description: Runs of each optimizer on a function., type: integer, minimum: 2, maximum: 1000}
      streams:
        description: Whether the two optimizers draw the same random numbers.
        type: string
        enum: [shared, independent]
  baselines:
    description: The standard functions that evolved ones are set against.
    type: object
    additionalProperties: false
    required: [cec2005, sbox]
    properties:
      cec2005:
        description: Numbers from 9, 10 and 15 to 24.
        type: array
        items: {type: integer, minimum: 9, maximum: 24}
        minItems: 1
        uniqueItems: true
      sbox:
        description: Numbers from 1 to 24.
        type: array
        items: {type: integer, minimum: 1, maximum: 24}
        minItems: 1
        uniqueItems: true
  audit:
    description: Judging functions on unseen seeds. Confirmed functions are reported with the same runs and shift.
    type: object
    additionalProperties: false
    required: [runs, shift, case, control_runs]
    properties:
      runs: {description: Unseen runs of each optimizer., type: integer, minimum: 8, maximum: 10000}
      shift: {description: Each run sees a formula shifted by up to this in each coordinate., type: number, minimum: 0,
        maximum: 5}
      case: {description: The control evolves this case's first optimizer against itself., type: string}
      control_runs: {description: GP runs of the control. 0 skips it., type: integer, minimum: 0, maximum: 1000}
  confirmed:
    description: The confirmed protocol.
    type: object
    additionalProperties: false
    required: [descriptors, max_nodes, searches]
    properties:
      descriptors:
        description: The axes of the archive.
        type: array
        items:
          type: string
          enum: [fdc, neutrality, ruggedness, separability, edge, size]
        minItems: 1
        maxItems: 3
        uniqueItems: true
      max_nodes: {description: The largest formula., type: integer, minimum: 3, maximum: 200}
      searches:
        description: Kinds of search, by name.
        type: object
        propertyNames: {description: 'A name has letters, digits, _ and -, and starts with a letter.', pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
        additionalProperties:
          description: A kind of search.
          type: [object, 'null']
          additionalProperties: false
          required: [goals, count, dim, budget, work]
          properties:
            goals:
              description: What to search for.
              type: array
              items:
                type: string
                enum: [differ, first-wins, second-wins]
              minItems: 1
              uniqueItems: true
            count: {description: Searches for each goal. 0 skips them., type: integer, minimum: 0, maximum: 1000}
            dim: {description: Dimensions., type: integer, minimum: 2, maximum: 200}
            budget: {description: Evaluations in one run., type: integer, minimum: 1, maximum: 25000000}
            work: {description: Runs of each optimizer that one search may spend., type: integer, minimum: 100, maximum: 1000000000}
  boundary:
    description: The SBOX-COST paper.
    type: object
    additionalProperties: false
    required: [engine, functions, instances, dims, budget_per_dim, sigma, decompose_every_per_dim, window]
    properties:
      engine:
        description: Our CMA-ES, or the modcma library.
        type: string
        enum: [evolvebench, modcma]
      functions:
        description: Function numbers. Figures 6, 7 and 9 and the claims need 5 and 13.
        type: array
        items: {type: integer, minimum: 1, maximum: 24}
        minItems: 2
        uniqueItems: true
        allOf:
        - contains: {const: 5}
        - contains: {const: 13}
      instances:
        description: Instance numbers, with one run each.
        type: array
        items: {type: integer, minimum: 1, maximum: 10000}
        minItems: 2
        maxItems: 100
        uniqueItems: true
      dims:
        description: Dimensions.
        type: array
        items: {type: integer, minimum: 2, maximum: 200}
        minItems: 1
        uniqueItems: true
      budget_per_dim: {description: 'Evaluations in a run, for each dimension.', type: integer, minimum: 20, maximum: 100000}
      sigma: {description: The first step size., type: number, minimum: 1.0e-06, maximum: 1000}
      decompose_every_per_dim: {description: 'Generations between eigendecompositions, for each dimension. 0 decomposes
          in every generation.', type: number, minimum: 0, maximum: 5}
      window: {description: Figure 5 also counts the infeasible samples among this many first evaluations., type: integer,
        minimum: 1, maximum: 1000000000}
  style:
    description: Matplotlib rcParams for `all` figures, or for one by the name of its file, such as figure3 or boundary_figure2.
    type: object
    propertyNames: {description: 'A name has letters, digits, _ and -, and starts with a letter.', pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
    additionalProperties: {description: rcParams., type: object}
