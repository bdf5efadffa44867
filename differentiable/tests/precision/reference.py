#!/usr/bin/env python3
"""Prints the table of reference.txt, with mpmath. The tests only read that table.

    reference.py > reference.txt
    reference.py 200 > /tmp/large.txt    # then test with PRECISION_REFERENCE=/tmp/large.txt

A row is `float family rule | arguments | value | gradient | Hessian`. Commas join the floats of one
argument. `0.75p-2000` is 0.75 * 2^-2000, as a slope may be out of the range of floats.

A large table shows a few errors just above the tolerance, where a derivative passes through zero.
"""

import random
import struct
import sys

import mpmath as m
from mpmath import mpc, mpf


class Format:
    """Draws arguments that are exact in one float type."""

    def __init__(self, name: str, bits: int, top: int, digits: int):
        self.name, self.bits, self.top, self.digits = name, bits, top, digits

    def rounded(self, x: float) -> float:
        return x if self.name == "f64" else struct.unpack("f", struct.pack("f", x))[0]

    def sized(self, low: float, high: float) -> float:
        return random.choice([-1, 1]) * 2.0 ** random.uniform(low, high)

    def near(self, centre: float) -> float:
        return centre * (1 + self.sized(1 - self.bits, -4))

    def any(self, kind: int) -> float:
        """Moderate, huge, tiny, near ±1, where `exp` nears its limits, small, large, or subnormal."""
        top, bits = self.top, self.bits
        return [
            self.sized(-2, 3), self.sized(top / 2, top - 0.01), self.sized(2 - top, -top / 2),
            self.near(random.choice([-1, 1])), random.uniform(-0.72, 0.72) * top,
            self.sized(-top / 2, -2), self.sized(3, top / 2), self.sized(4 - top - bits, 2 - top),
        ][kind % 8]

    def real(self, turn: int, count: int) -> list[list[float]]:
        return [[self.any(random.randrange(8) if i else turn)] for i in range(count)]

    def complex(self, kind: int) -> list[float]:
        """On an axis, just beside one, or anywhere."""
        x = self.any(kind % 7)
        y = x * random.choice([0, self.sized(-self.bits, -4), self.sized(-1, 0)])
        return random.choice([[x, y], [y, x]])

    def vector(self, count: int, spread: float = 0) -> list[float]:
        size = abs(self.sized(-spread * self.top, spread * self.top))
        return [size * random.gauss(0, 1) for _ in range(count)]

    def either(self, v: list[float]) -> list[float]:
        return random.choice([v, [-x for x in v]])

    def shrunk(self, v: list[float], bits: int) -> list[float]:
        size = self.sized(-bits, 1)
        return [size * x for x in v]

    def beside(self, v: list[float]) -> list[float]:
        gap = self.sized(6 - self.bits, -1)
        return [x * (1 + gap * random.gauss(0, 1)) for x in v]


def real_cbrt(x): return m.sign(x) * m.cbrt(abs(x))
def truncated(x): return m.sign(x) * m.floor(abs(x))
def dot(a, b): return m.fdot(a, b)
def length(a): return m.sqrt(dot(a, a))
def unit(a): return [x / length(a) for x in a]
def angle(a, b): return m.acos(dot(unit(a), unit(b)))


def slerp(p, rest):
    """The share goes with the end, as its slope is only as exact as their difference."""
    p, q, s = unit(p), unit(rest[:4]), rest[4:]
    q = q if dot(p, q) > 0 else [-x for x in q]
    t = m.acos(dot(p, q))
    return [(m.sin((1 - s[0]) * t) * a + m.sin(s[0] * t) * b) / m.sin(t) for a, b in zip(p, q)]


SHARED = {n: getattr(m, n) for n in "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp ln sqrt log10".split()}
SHARED |= {"exp2": lambda x: 2**x, "log2": lambda x: m.log(x, 2)}
POWERS = {f"powi{n}": lambda x, n=n: x**n for n in [-7, -2, -1, 2, 5]}
REAL = SHARED | POWERS | {
    "exp_m1": m.expm1, "ln_1p": m.log1p, "cbrt": real_cbrt, "recip": lambda x: 1 / x, "one_over": lambda x: 1 / x,
    "mul": lambda a, b: a * b, "div": lambda a, b: a / b, "div_method": lambda a, b: a / b,
    "atan2": lambda a, b: m.atan2(a, b), "hypot": lambda a, b: m.hypot(a, b),
    "powf": lambda a, b: a**b, "log": lambda a, b: m.log(a, b), "rem": lambda a, b: a - b * truncated(a / b),
}
FIRST_ORDER = {
    "rem_euclid": lambda a, b: a - abs(b) * m.floor(a / abs(b)), "remainder": lambda a, b: a - b * m.nint(a / b),
    "exp10": lambda x: 10**x,
}
# These are slow at thousands of bits, so each has its slope beside it.
SPECIAL = {
    "erf": (m.erf, lambda x: 2 * m.exp(-x * x) / m.sqrt(m.pi)),
    "erfc": (lambda x: m.erfc(min(max(x, -99), 99)), lambda x: -2 * m.exp(-x * x) / m.sqrt(m.pi)),
    "lgamma": (lambda x: m.re(m.loggamma(x)), m.digamma),
    "tgamma": (m.gamma, lambda x: m.gamma(x) * m.digamma(x)),
    "j0": (m.j0, lambda x: -m.j1(x)),
    "j1": (m.j1, lambda x: m.j0(x) - m.j1(x) / x),
    "y0": (lambda x: m.bessely(0, x), lambda x: -m.bessely(1, x)),
    "y1": (lambda x: m.bessely(1, x), lambda x: m.bessely(0, x) - m.bessely(1, x) / x),
}
COMPLEX = SHARED | {n: POWERS[n] for n in ["powi-2", "powi5"]} | {
    "cbrt": m.cbrt, "inv": lambda z: 1 / z, "finv": lambda z: 1 / z, "norm": lambda z: abs(z), "arg": m.arg,
    "div": lambda z, w: z / w, "fdiv": lambda z, w: z / w, "powc": lambda z, w: z**w,
}
COMPLEX_AND_REAL = {
    "powf": lambda z, x: z**x, "expf": lambda z, x: abs(x) ** z, "log": lambda z, x: m.log(z) / m.log(abs(x)),
    "unscale": lambda z, x: z / x, "real_over": lambda z, x: x / z,
}
GLAM = {
    "length": (lambda a: [length(a)], lambda f: [f.vector(3, 0.45)]),
    "length_recip": (lambda a: [1 / length(a)], lambda f: [f.vector(3, 0.45)]),
    "normalize": (unit, lambda f: [f.vector(3, 0.45)]),
    "recip": (lambda a: [1 / x for x in a], lambda f: [f.vector(3, 0.9)]),
    "project": (lambda a, w: [x / w[0] for x in a], lambda f: [f.vector(3, 0.2), f.vector(1, 0.7)]),
    "project_onto": (lambda a, b: [x * dot(a, b) / dot(b, b) for x in b], lambda f: [f.vector(3, 0.2), f.vector(3, 0.3)]),
    "clamp_length_max": (lambda a, r: [x * r[0] for x in unit(a)], lambda f: [v := f.vector(3, 0.2), [abs(v[0]) / 99]]),
    "angle_between": (lambda a, b: [angle(a, b)], lambda f: [v := f.vector(3, 0.2), f.beside(f.either(v))]),
    "angle_to": (lambda a, b: [m.arg(mpc(*b) / mpc(*a))], lambda f: [v := f.vector(2, 0.2), f.beside(f.either(v))]),
    "slerp": (slerp, lambda f: [v := f.vector(4), f.beside(f.either(v)) + [random.uniform(-1, 2)]]),
    "from_scaled_axis": (lambda v: [x * m.sin(length(v) / 2) for x in unit(v)] + [m.cos(length(v) / 2)],
                         lambda f: [f.shrunk(f.vector(3), f.bits + 9)]),
    "to_scaled_axis": (lambda v, w: [2 * x * m.atan2(length(v), w[0]) for x in unit(v)],
                       lambda f: [f.shrunk(f.vector(3), 24), [f.sized(-1, 0)]]),
    "perspective": (lambda n, f: [f[0] / (f[0] - n[0]), -n[0] * f[0] / (f[0] - n[0])],
                    lambda f: [[abs(f.sized(-12, 12))], [abs(f.sized(-12, 12))]]),
}


def wide(x: mpf, f: Format) -> str:
    mantissa, exponent = m.frexp(x)
    return f"{float(mantissa):.{f.digits}g}p{exponent}" if x and abs(exponent) < 9999 else "0"


def derivatives(function, arguments: list[list[float]], order: int):
    """Central differences, with so many bits that they are exact to far below rounding."""
    flat = [mpf(x) for argument in arguments for x in argument]
    span = max(abs(m.frexp(x)[1]) for x in flat)
    m.mp.prec = 1700 + (5 if len(arguments) == 1 else 9) * span
    # A remainder jumps whenever its quotient has moved by 1.
    steps = [mpf(2) ** (-130 - span * (1 if len(arguments) == 1 else 3))] * len(flat)

    def at(*moves: tuple[int, int]) -> mpf:
        floats = iter([x + sum(s for j, s in moves if j == i) * steps[i] for i, x in enumerate(flat)])
        return function(*[[next(floats) for _ in argument] for argument in arguments])

    value, axes = at(), range(len(flat))
    if not isinstance(value, mpf) or not m.isfinite(value):
        raise ValueError("outside the domain")
    sides = [(at((i, 1)), at((i, -1))) for i in axes]
    noise = abs(value) * mpf(2) ** (200 - m.mp.prec)
    if any(abs(above + below - 2 * value) > abs(above - below) / 4 + noise for above, below in sides):
        raise ValueError("on a cut or a jump")
    def over(difference: mpf, step: mpf) -> mpf: return difference / step if abs(difference) > noise else mpf(0)
    gradient = [over(above - below, 2 * step) for (above, below), step in zip(sides, steps)]
    hessian = [
        over(sum(s * t * at((i, s), (j, t)) for s in (1, -1) for t in (1, -1)), 4 * steps[i] * steps[j])
        for i in axes for j in range(i + 1) if order == 2
    ]
    return value, gradient, hessian


def weighted(function, arguments: list[list[float]], order: int):
    """The derivatives of a weighted sum of the function's parts, unless they cancel in that sum."""
    def by(weights: list[int]): return lambda *point: dot(weights, function(*point))
    value, gradient, hessian = derivatives(by([1, 2, 3, 4]), arguments, order)
    slopes = iter(zip(gradient, derivatives(by([2, -1, 4, -3]), arguments, 1)[1]))
    for argument in arguments:
        ours, others = zip(*[next(slopes) for _ in argument])
        if 8 * length(ours) < length(others):
            raise ValueError("the test's own sum cancels")
    return value, gradient, hessian


def rules():
    """Each rule's family and name, how to draw its arguments, and how to get its derivatives there."""
    def arity(function) -> int:
        code = getattr(function, "__code__", None)
        return 2 if code and code.co_name == "<lambda>" and code.co_varnames[1:2] in [("b",), ("w",)] else 1

    def numerical(function, order: int):
        return lambda arguments: derivatives(function, arguments, order)

    def by_formula(function, slope):
        def evaluate(arguments):
            m.mp.prec, x = 90, mpf(arguments[0][0])
            return function(x), [slope(x)], []
        return evaluate

    def on_complex(function):
        def parts(*arguments):
            y = mpc(function(*[mpc(*a) if len(a) == 2 else a[0] for a in arguments]))
            return [y.real, y.imag]
        return lambda arguments: weighted(parts, arguments, 2)

    for family, table, order in [("real", REAL, 2), ("first", FIRST_ORDER, 1)]:
        for name, g in table.items():
            yield family, name, lambda f, t, g=g: f.real(t, arity(g)), numerical(lambda *a, g=g: g(*[x for x, in a]), order)
    for name, pair in SPECIAL.items():
        yield "first", name, lambda f, t: f.real(t, 1), by_formula(*pair)
    for name, g in COMPLEX.items():
        yield "complex", name, lambda f, t, g=g: [f.complex(t), f.complex(random.randrange(7))][:arity(g)], on_complex(g)
    for name, g in COMPLEX_AND_REAL.items():
        yield "complex", name, lambda f, t: [f.complex(t), [abs(f.any(random.randrange(7)))]], on_complex(g)
    for name, (g, draw) in GLAM.items():
        yield "glam", name, lambda f, t, draw=draw: draw(f), lambda arguments, g=g: weighted(g, arguments, 1)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 7
    for f in [Format("f32", 24, 128, 9), Format("f64", 53, 1024, 17)]:
        for family, name, draw, evaluate in rules():
            random.seed(f"{f.name} {family} {name}")
            found = 0
            for turn in range(40 * count):
                arguments = [[f.rounded(x) for x in argument] for argument in draw(f, turn)]
                # Exponentials of these overflow, and take mpmath long.
                grows = name.startswith(("exp", "sinh", "cosh", "tanh", "powf", "powc", "tgamma")) or family == "complex" and name in "sin cos tan"
                if grows and max(abs(x) for x in arguments[-1 if name.startswith("pow") else 0]) > 2**60:
                    continue
                try:
                    value, gradient, hessian = evaluate(arguments)
                except (ValueError, ZeroDivisionError, OverflowError):
                    continue
                if isinstance(value, mpf) and m.ldexp(1, 2 - f.top) < abs(value) < m.ldexp(1, f.top - 2):
                    point = " ".join(",".join(f"{x:.{f.digits}g}" for x in argument) for argument in arguments)
                    numbers = [" ".join(wide(x, f) for x in part) for part in [[value], gradient, hessian]]
                    print(" | ".join([f"{f.name} {family} {name}", point, *numbers]).rstrip())
                    found += 1
                if found == count:
                    break


if __name__ == "__main__":
    main()
