#!/usr/bin/env python3
"""Derives the constants of the maths functions and writes crates/engine/src/ops/maths/{single,double}/constants.rs.

Polynomials are minimax fits, found by Remez exchange. Needs mpmath and rustfmt.
"""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

Real = Any
Function = Callable[[Real], Real]

mp.mp.prec = 200
GRID_POINTS = 600
ATAN_LIMIT = 0.6875
ERFC_PIVOT = 3
STIRLING_FROM = 12


@dataclass(frozen=True)
class Format:
    """A floating-point format, and the choices that depend on it."""

    module: str
    width: int
    precision: int
    quadrant_bits: int
    erfc_limit: float

    @property
    def exponent_bits(self) -> int:
        return self.width - self.precision


FORMATS = [Format("single", 32, 24, 16, 10.25), Format("double", 64, 53, 30, 27.5)]


@dataclass(frozen=True)
class Polynomial:
    """A fit of `target` on `interval` that minimises the largest error times `weight`."""

    name: str
    meaning: str
    terms: dict[str, int]
    interval: tuple[Real, Real]
    target: Function
    weight: Function


def odd_series(name: str, meaning: str, terms: dict[str, int], limit: Real, function: Function) -> Polynomial:
    """The P of function(x) = x + x^3 P(x^2) on |x| <= limit, for least relative error."""
    return Polynomial(
        name,
        f"{meaning} = x + x³ P(x²)",
        terms,
        (0, limit**2),
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def polynomials(form: Format) -> list[Polynomial]:
    def terms(single: int, double: int) -> dict[str, int]:
        return {"single": single, "double": double}

    def scaled_erfc(t: Real) -> Real:
        x = ERFC_PIVOT * (1 + t) / (1 - t)
        return mp.erfc(x) * mp.exp(x * x) * (x + ERFC_PIVOT)

    def stirling(z: Real) -> Real:
        x = 1 / mp.sqrt(z)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    # The margins cover the rounding of the product that picks the multiple to subtract.
    exp_limit = mp.log(2) / 2 * 1.001
    trig_limit = mp.pi / 4 * 1.02
    log_limit = 3 - 2 * mp.sqrt(2)
    erfc_limit = mp.mpf(form.erfc_limit)
    return [
        Polynomial(
            "EXP",
            "exp x = 1 + x + x² P(x)",
            terms(5, 10),
            (-exp_limit, exp_limit),
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.exp(x),
        ),
        odd_series("SINH", "sinh x", terms(4, 7), mp.mpf(1), mp.sinh),
        odd_series("ATANH", "atanh x", terms(3, 7), log_limit, mp.atanh),
        Polynomial(
            "ATANH_TAIL",
            "atanh x = x + x³/3 + x⁵ P(x²)",
            terms(3, 7),
            (0, log_limit**2),
            lambda z: (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
            lambda z: z**2,
        ),
        odd_series("SIN", "sin x", terms(3, 6), trig_limit, mp.sin),
        Polynomial(
            "COS",
            "cos x = 1 - x²/2 + x⁴ P(x²)",
            terms(3, 6),
            (0, trig_limit**2),
            lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2,
            lambda z: z**2 / mp.cos(mp.sqrt(z)),
        ),
        odd_series("ASIN", "asin x", terms(5, 12), mp.mpf(0.5), mp.asin),
        odd_series("ATAN", "atan x", terms(7, 15), mp.mpf(ATAN_LIMIT), mp.atan),
        Polynomial("CBRT", "∛x = P(x)", terms(3, 3), (mp.sqrt(0.5), mp.sqrt(2)), mp.cbrt, lambda x: 1 / mp.cbrt(x)),
        Polynomial(
            "ERF",
            "erf x = x P(x²)",
            terms(6, 12),
            (0, 1),
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z),
            lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        ),
        Polynomial(
            "ERFC",
            "erfc x = exp(-x²) P(t) / (x + ERFC_PIVOT), t = (x - ERFC_PIVOT) / (x + ERFC_PIVOT)",
            terms(9, 22),
            ((0.5 - ERFC_PIVOT) / (0.5 + ERFC_PIVOT), (erfc_limit - ERFC_PIVOT) / (erfc_limit + ERFC_PIVOT)),
            scaled_erfc,
            lambda t: 1 / scaled_erfc(t),
        ),
        Polynomial(
            "GAMMA",
            "Γ(2 + x) = 1 + x P(x)",
            terms(9, 19),
            (-0.5, 0.5),
            lambda x: (mp.gamma(2 + x) - 1) / x,
            lambda x: x / (mp.gamma(2 + x) - 1),
        ),
        Polynomial(
            "STIRLING",
            "ln Γ(x) = (x - ½) ln x - x + ln √(2π) + P(1/x²) / x",
            terms(2, 5),
            (0, mp.mpf(STIRLING_FROM) ** -2),
            stirling,
            mp.sqrt,
        ),
    ]


def remez(polynomial: Polynomial, terms: int) -> tuple[list[Real], Real]:
    """Returns the coefficients, lowest power first, and the largest weighted error."""
    low, high = polynomial.interval
    grid = [low + (high - low) * (1 - mp.cospi(mp.mpf(i + 0.5) / GRID_POINTS)) / 2 for i in range(GRID_POINTS)]
    values = [polynomial.target(x) for x in grid]
    weights = [polynomial.weight(x) for x in grid]
    nodes = [(2 * i + 1) * GRID_POINTS // (2 * terms + 3) for i in range(terms + 1)]
    while True:
        rows = [[grid[i] ** p for p in range(terms)] + [(-1) ** k / weights[i]] for k, i in enumerate(nodes)]
        *coefficients, level = mp.lu_solve(rows, [values[i] for i in nodes])
        errors = [(mp.polyval(coefficients[::-1], x) - v) * w for x, v, w in zip(grid, values, weights)]
        sizes = [abs(error) for error in errors]
        if max(sizes) < abs(level) * 1.001:
            return coefficients, max(sizes)
        runs = groupby(range(GRID_POINTS), key=[error > 0 for error in errors].__getitem__)
        nodes = [max(run, key=sizes.__getitem__) for _, run in runs]
        while len(nodes) > terms + 1:
            nodes.pop(0 if sizes[nodes[0]] < sizes[nodes[-1]] else -1)


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def pieces(value: Real, widths: list[int]) -> list[Real]:
    """Numbers of the given widths in bits whose sum is as near to `value` as can be."""
    result: list[Real] = []
    for bits in widths:
        result.append(rounded(value - sum(result), bits))
    return result


def literal(value: Real, form: Format) -> str:
    """The shortest decimal that reads back as `value` rounded to the format."""
    value = rounded(value, form.precision)
    candidates = (mp.nstr(value, digits, min_fixed=-4, max_fixed=9) for digits in range(1, 18))
    return str(next(text for text in candidates if rounded(mp.mpf(text), form.precision) == value))


def source(form: Format) -> str:
    lines = [
        f"//! Constants for `f{form.width}`, written by `scripts/maths_constants.py`. Change the script, not this file.",
        "//!",
        "//! Polynomials start at the lowest power. Each states its error before the coefficients were rounded.",
        "",
        '#![allow(clippy::approx_constant, reason = "a fitted coefficient lies near its Taylor coefficient")]',
        "",
        "use super::{Bits, Float};",
    ]

    def define(doc: str, name: str, kind: str, value: str) -> None:
        lines.extend(["", f"/// {doc}", f"pub(super) const {name}: {kind} = {value};"])

    def scalar(doc: str, name: str, value: Real) -> None:
        define(doc, name, "Float", literal(mp.mpf(value), form))

    def array(doc: str, name: str, values: list[Real]) -> None:
        define(doc, name, f"[Float; {len(values)}]", f"[{', '.join(literal(v, form) for v in values)}]")

    half, full = form.precision // 2, form.precision
    for name, meaning, value in [("LN_2", "ln 2", mp.log(2)), ("LOG10_2", "log₁₀ 2", mp.log10(2))]:
        doc = f"{meaning} as a sum. The first part times any exponent is exact."
        array(doc, f"{name}_PARTS", pieces(value, [full - form.exponent_bits - 1, full]))
    for name, meaning, value in [
        ("LN_10", "ln 10", mp.log(10)),
        ("LOG2_E", "log₂ e", 1 / mp.log(2)),
        ("LOG10_E", "log₁₀ e", 1 / mp.log(10)),
    ]:
        array(
            f"{meaning} as a sum. The first part has half the precision.", f"{name}_PARTS", pieces(value, [half, full])
        )
    scalar("ln √(2π).", "LN_SQRT_TAU", mp.log(2 * mp.pi) / 2)
    doc = "π/4 as a sum. The first part times up to four is exact."
    array(doc, "QUARTER_PI_PARTS", pieces(mp.pi / 4, [full - 2, full]))
    scalar("Where `ATAN` ends.", "ATAN_LIMIT", ATAN_LIMIT)
    scalar("The centre of the change of variable in `ERFC`.", "ERFC_PIVOT", ERFC_PIVOT)
    scalar("Where `ERFC` ends. From here on erfc rounds to zero.", "ERFC_LIMIT", form.erfc_limit)
    scalar("Where `STIRLING` starts.", "STIRLING_FROM", STIRLING_FROM)

    parts = pieces(mp.pi / 2, [full - form.quadrant_bits] * 3 + [full])
    array("π/2 as a sum. All parts but the last give exact products up to `REDUCTION_LIMIT`.", "HALF_PI_PARTS", parts)
    scalar("The largest angle that `HALF_PI_PARTS` can reduce.", "REDUCTION_LIMIT", 1.5 * 2**form.quadrant_bits)
    doc = "A remainder smaller than the quarter turns times this has lost precision to the last of `HALF_PI_PARTS`."
    scalar(doc, "CANCELLATION_LIMIT", mp.ldexp(1, mp.mag(parts[-1]) + 2))
    words = 2 ** (form.exponent_bits - 1) // form.width + 5
    with mp.workprec(form.width * (words + 1)):
        digits = int(mp.ldexp(2 / mp.pi, form.width * (words - 2)))
    table = ", ".join(f"{digits >> (form.width * i) & (2**form.width - 1):#x}" for i in reversed(range(words)))
    define(
        "The bits of 2/π, with two words before the binary point.", "TWO_OVER_PI_BITS", f"[Bits; {words}]", f"[{table}]"
    )
    define(
        "The bits of π/4 after the binary point.",
        "QUARTER_PI_BITS",
        "Bits",
        f"{int(mp.ldexp(mp.pi / 4, form.width)):#x}",
    )

    for polynomial in polynomials(form):
        coefficients, error = remez(polynomial, polynomial.terms[form.module])
        array(f"{polynomial.meaning}, within 2^{float(mp.log(error, 2)):.1f}.", polynomial.name, coefficients)
    return "\n".join(lines) + "\n"


def main() -> None:
    for form in FORMATS:
        path = Path(__file__).resolve().parent.parent / "crates/engine/src/ops/maths" / form.module / "constants.rs"
        path.write_text(source(form), encoding="utf-8")
        subprocess.run(["rustfmt", path], check=True)


if __name__ == "__main__":
    main()
