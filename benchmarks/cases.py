"""The data sets that several tables share."""

from benchmarks.jobs import Case

SEEDS = 10
FEW_SEEDS = 3

GP = Case("gp", 20, 40)
GP_FEW_ROWS = Case("gp", 20, 40, n=200)
GP_DENSE = Case("gp", 20, 80)
GP_WIDE = Case("gp", 100, 200)
MLP = Case("mlp", 20, 40)
SINE = Case("sine", 10, 20)
LINEAR_GAUSSIAN = Case("linear", 10, 20)
LINEAR = {noise: Case("linear", 10, 20, noise=noise) for noise in ("uniform", "exponential", "t")}
INDEPENDENT = {
    noise: Case("linear", 20, 0, n=500, noise=noise) for noise in ("gaussian", "lognormal", "t")
}
TUNNEL = Case("light-tunnel")
SACHS = Case("sachs")
SACHS_SKEWED = SACHS.varied("log-skewed")
CONDITIONS = [SACHS] + [
    Case(f"sachs-{name}")
    for name in ("icam2", "aktinhib", "g0076", "psitect", "u0126", "ly", "pma", "b2camp")
]

# Default runs on these also answer what-if questions.
WHAT_IF = [GP, GP_FEW_ROWS, SINE, LINEAR["uniform"], MLP]

LABELS = {
    GP: "Additive GP, d = 20, 40 edges",
    GP_FEW_ROWS: "Additive GP, d = 20, 40 edges, n = 200",
    GP_DENSE: "Additive GP, d = 20, 80 edges",
    GP_WIDE: "Additive GP, d = 100, 200 edges",
    MLP: "MLP, d = 20, 40 edges",
    SINE: "Sine, d = 10, 20 edges",
    LINEAR_GAUSSIAN: "Linear, gaussian noise, d = 10, 20 edges",
    **{case: f"Linear, {noise} noise, d = 10, 20 edges" for noise, case in LINEAR.items()},
    **{case: f"20 independent {noise} columns, n = 500" for noise, case in INDEPENDENT.items()},
    TUNNEL: "Light tunnel",
    SACHS: "Sachs",
    SACHS_SKEWED: "Sachs, `--log skewed`",
}
