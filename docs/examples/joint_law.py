"""Compares laws for the threshold by their error on curves that the fit has not seen.

Usage: phasesweep query findings/law critical --format csv | python joint_law.py
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import least_squares

Array = NDArray[np.float64]


def equation_4_4(train: pd.DataFrame, curve: pd.DataFrame) -> float:
    """The logarithm of (a log2 neg)^(b pos + c), fitted to the curves of the same k."""

    def law(abc: Array, rows: pd.DataFrame) -> Array:
        return np.asarray((abc[1] * rows.pos + abc[2]) * (abc[0] + np.log(np.log2(rows.neg))))

    same = train[train.k == curve.k.iloc[0]]
    fit = least_squares(lambda abc: law(abc, same) - np.log(same.critical), [1.0, 0.05, 0.5])
    return float(law(fit.x, curve)[0])


def terms(rows: pd.DataFrame) -> Array:
    """What the joint law is linear in. A term covers about pos/k positives."""
    share, bits = rows.pos / rows.k, np.log(np.log2(rows.neg))
    return np.column_stack([np.ones(len(rows)), share, bits, share * bits, share / rows.k, 1 / rows.k])


def joint_coefficients(rows: pd.DataFrame) -> Array:
    return np.asarray(np.linalg.lstsq(terms(rows), np.log(rows.critical))[0], dtype=np.float64)


def joint_law(train: pd.DataFrame, curve: pd.DataFrame) -> float:
    return float((terms(curve) @ joint_coefficients(train))[0])


def errors(curves: pd.DataFrame, predict: Callable[[pd.DataFrame, pd.DataFrame], float]) -> Array:
    predicted = [predict(curves.drop(index), curves.loc[[index]]) for index in curves.index]
    return np.asarray(np.abs(np.exp(predicted) / curves.critical - 1))


if __name__ == "__main__":
    for disjoint, curves in pd.read_csv(sys.stdin).dropna(subset=["critical"]).groupby("disjoint"):
        print(f"disjoint={disjoint}, {len(curves)} curves, joint law {joint_coefficients(curves).round(3)}")
        for law in (equation_4_4, joint_law):
            error = errors(curves, law)
            print(f"  {law.__name__}: mean error {error.mean():.1%}, worst {error.max():.1%}")
