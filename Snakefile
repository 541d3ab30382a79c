# An included workflow gives no default rule, so this file declares one.
include: "workflow/Snakefile"


rule default:
    default_target: True
    input:
        rules.all.input,
