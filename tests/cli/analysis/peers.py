"""Checks the views in the current folder, NAME.csv and NAME.json, with pandas and SciPy."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

views = {path.stem: pd.read_csv(path) for path in Path().glob("*.csv")}
runs = views["runs"]
orders = runs[runs.family == "files"]
ended, censored = (orders.cost[orders.status == status].to_numpy(float) for status in ("soluble", "unknown"))


def csv_is_json():
    for name, table in views.items():
        expected = pd.DataFrame(json.loads(Path(f"{name}.json").read_text()))
        assert table.shape == expected.shape and len(table) > 0, name
        for column in expected.select_dtypes("number"):
            assert_allclose(table[column], expected[column], rtol=1e-12, err_msg=f"{name} {column}")
    assert set(orders.file) == {"'=1+1, \"a\" #'.pla"}


def cells():
    table = views["cells"].query("family == 'dnf'")
    costs = runs.groupby(["pos", "neg", "vars"]).cost
    expected = [costs.mean(), costs.std(), costs.median(), costs.quantile(0.9)]
    assert_allclose(table[["cost_mean", "cost_sd", "cost_median", "cost_p90"]].T, expected, rtol=1e-9)
    bounds = [stats.binomtest(hits, 100).proportion_ci(method="wilson") for hits in table.soluble]
    assert_allclose(table[["p_low", "p_high"]], bounds, atol=1e-12)


def crossings():
    for curve in views["critical"].query("family == 'dnf'").itertuples():
        points = views["cells"].query("pos == @curve.pos and neg == @curve.neg and 0.02 < p_soluble < 0.98")

        def cost(fit, points=points):
            distance = np.log(points.vars / fit[0])
            return -stats.binom.logpmf(
                points.soluble, 100, stats.norm.cdf(distance * (fit[1] + fit[2] * distance))
            ).sum()

        skewed_probit = optimize.minimize(cost, [15, 2, 0], method="Nelder-Mead").x[0]
        assert_allclose(curve.critical, skewed_probit, atol=(curve.critical_high - curve.critical_low) / 4)


def law():
    curves = views["residuals"]

    def residuals(fit):
        return np.log(fit[0] * np.log2(curves.neg)) * (fit[1] * curves.pos + fit[2]) - np.log(curves.critical)

    expected = optimize.least_squares(residuals, [2, 0.1, 0.5], xtol=1e-14, ftol=1e-14).x
    assert_allclose(views["law"][["a", "b", "c"]].iloc[0], expected, rtol=1e-5)


def survival():
    curve = views["rtd"].query("0 < survival < 1")
    expected = stats.ecdf(stats.CensoredData(ended, right=censored)).sf
    band = expected.confidence_interval(method="log-log")
    for column, function in [("survival", expected), ("survival_low", band.low), ("survival_high", band.high)]:
        assert_allclose(curve[column], function.evaluate(curve.cost), rtol=1e-9)


def tail():
    row = views["tail"].iloc[0]
    values = ended[ended >= row.xmin]

    def cost(alpha):
        beyond = np.log(special.zeta(alpha, censored + 1)).sum()
        return alpha * np.log(values).sum() - beyond + row.n_tail * np.log(special.zeta(alpha, row.xmin))

    best = optimize.minimize_scalar(cost, bounds=(1.001, 20), options={"xatol": 1e-9})
    assert len(censored) > 0
    assert_allclose(row.alpha, best.x, rtol=1e-5)
    chance = len(values) / (np.concatenate([values, censored]) - row.xmin + 1).sum()
    geometric = stats.geom(chance, loc=row.xmin - 1)
    ratio = -best.fun - geometric.logpmf(values).sum() - geometric.logsf(censored).sum()
    assert_allclose(row.lr_exponential, ratio, atol=1e-3)


for check in (csv_is_json, cells, crossings, law, survival, tail):
    check()
