from snakemake.utils import min_version

min_version("9.0")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/tuning.smk"
include: "workflow/rules/evolve.smk"
include: "workflow/rules/validate.smk"
include: "workflow/rules/audit.smk"
include: "workflow/rules/confirm.smk"
include: "workflow/rules/boundary.smk"


rule all:
    default_target: True
    input:
        TRAINED + TESTED + ARCHIVES + CONTROL_ARCHIVES

rule b:
    input: BOUNDARY_RUNS
