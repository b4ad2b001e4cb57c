"""Fits FILE [--discrete] with the `powerlaw` package, and prints the result as JSON."""

import json
import sys
import time

import numpy as np
import powerlaw  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main() -> None:
    values = np.loadtxt(sys.argv[1])
    started = time.process_time()
    fit = powerlaw.Fit(values, discrete="--discrete" in sys.argv, verbose=False)
    result = {"xmin": fit.xmin, "alpha": fit.power_law.alpha}
    result["search_seconds"] = time.process_time() - started
    for rival in ("exponential", "lognormal"):
        result[f"lr_{rival}"] = fit.distribution_compare("power_law", rival)[0]
    print(json.dumps(result))


if __name__ == "__main__":
    main()
