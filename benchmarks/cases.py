"""The data sets that several tables share."""

from benchmarks.jobs import Case, Variant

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

SACHS_EXPERIMENTS = Case("sachs-all", variant="experiments")
SCREENS = [Case(f"screen-{name}") for name in ("tunnel", "knockouts1", "knockouts2")]
BREAST_CANCER = Case("breast-cancer")

# The suite: tables sampled from published networks, and measured ones with a known graph or order.
SAMPLED, MEASURED, ORDERED = (
    [Case(f"suite-{name}") for name in names.split()]
    for names in (
        "asia child insurance sangiovese magic_niab ecoli70",
        "assembly3 fmri danube assembly2 fmri4 petshop dream1 dream2",
        "airfoil concrete wine_red nhefs",
    )
)
KNOWN_GRAPHS = SAMPLED + MEASURED
SUITE = KNOWN_GRAPHS + ORDERED
PAIRS = [Case(f"tuebingen-{place}") for place in range(50)]

CLEAN = {"Linear": Case("linear", 15, 20, n=2000), "Additive GP": Case("gp", 15, 20, n=2000)}
FLAWS: dict[Variant, str] = {
    "measurement-error": "measurement error",
    "saturation": "saturation",
    "hidden-driver": "a hidden driver",
}
GAPPED = [Case(kind, 15, 25, n=n) for kind in ("linear", "gp") for n in (500, 5000)]
MANY_LEVELS = Case("gp", 49, 98, n=2000, variant="category")
GP_500 = Case("gp", 500, 1000)
COLLIDERS = [Case("linear", 5, 5, n=500), Case("gp", 5, 5, n=200)]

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
    **{case: f"`{case.source.removeprefix('suite-')}`" for case in SUITE},
    TUNNEL: "Light tunnel",
    SACHS: "Sachs",
    SACHS_SKEWED: "Sachs, `--log skewed`",
}
