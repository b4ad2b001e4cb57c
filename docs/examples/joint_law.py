"""Compares laws for the threshold by their error on curves that the fit has not seen.

Usage: python joint_law.py FITTED.csv CHECKED.csv, two files of the `critical` view
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import least_squares

Array = NDArray[np.float64]
Law = Callable[[pd.DataFrame, pd.DataFrame], float]


def equation_4_4(train: pd.DataFrame, curve: pd.DataFrame) -> float:
    """The logarithm of (a log2 neg)^(b pos + c), fitted to the curves of the same k."""

    def law(abc: Array, rows: pd.DataFrame) -> Array:
        return np.asarray((abc[1] * rows.pos + abc[2]) * (abc[0] + np.log(np.log2(rows.neg))))

    same = train[train.k == curve.k.iloc[0]]
    fit = least_squares(lambda abc: law(abc, same) - np.log(same.critical), [1.0, 0.05, 0.5])
    return float(law(fit.x, curve)[0])


def terms(rows: pd.DataFrame) -> Array:
    """The products of equation 4.4, each times 1, ln k and its square. A term covers about pos/k positives."""
    share, bits = rows.pos / rows.k, np.log(np.log2(rows.neg))
    products = (1, share, bits, share * bits)
    return np.column_stack([product * np.log(rows.k) ** power for product in products for power in range(3)])


def joint_coefficients(rows: pd.DataFrame) -> Array:
    return np.asarray(np.linalg.lstsq(terms(rows), np.log(rows.critical))[0], dtype=np.float64)


def joint_law(train: pd.DataFrame, curve: pd.DataFrame) -> float:
    return float((terms(curve) @ joint_coefficients(train))[0])


def errors(law: Law, train: pd.DataFrame, curves: pd.DataFrame) -> str:
    """The errors on `curves`, each of which is left out of `train` while it is predicted."""
    predicted = [law(train.drop(index, errors="ignore"), curves.loc[[index]]) for index in curves.index]
    error = np.abs(np.exp(predicted) / curves.critical - 1)
    return f"{error.mean():.1%} (worst {error.max():.1%}) on {len(curves)}"


if __name__ == "__main__":
    np.set_printoptions(suppress=True)
    both = pd.concat(map(pd.read_csv, sys.argv[1:3]), keys=["fitted", "checked"]).dropna(subset=["critical"])
    for disjoint, curves in both.groupby("disjoint"):
        fitted, checked = curves.loc[["fitted"]], curves.loc[["checked"]]
        print(f"disjoint={disjoint}, joint law:\n{joint_coefficients(fitted).reshape(4, 3).round(4)}")
        for law in (equation_4_4, joint_law):
            print(f"  {law.__name__}: left out {errors(law, fitted, fitted)}, new {errors(law, fitted, checked)}")
