"""The variants and notations by name. This module is light, so `--help` can list them."""

VARIANTS = (
    "unconditional",
    "prior",
    "gaussian",
    "inequalities",
    "gis",
    "iis",
    "logistic",
    "softmax",
)
MULTIPLIERS = {"lambda": r"\lambda", "w": "w", "theta": r"\theta"}
