"""The square root of a ratio, for any odd prime, by a form of Tonelli and Shanks's method that never branches.

Let p - 1 = q·2^s with q odd, let z be the least non-square, and w = u·v. Then t = w^((q-1)/2) has t²·w = b, where
b = w^q has an order that divides 2^s. Each step clears one bit of that order and keeps t²·w = b, so at last t = 1/√w
and the root is u·t. The first step's test tells a non-square, for which w becomes z·w and u becomes z·u.
"""

from functools import cache

from .curve import least_non_square, twos_in
from .graph import Formula, Term, formula


@cache
def square_root(prime: int) -> Formula:
    twos = twos_in(prime)
    odd = (prime - 1) >> twos
    z = least_non_square(prime)

    def root_of_ratio(u: Term, v: Term) -> Term:
        """The even root of u/v, or of z·u/v where that has none. z is the least non-square."""
        w = u * v
        t = w ** (odd // 2)
        b = t.square() * w
        for_t, for_b = pow(z, (odd + 1) // 2, prime), pow(z, odd, prime)
        for bit in reversed(range(twos)):
            done = (b ** (2**bit)).equals(1)
            t, b = done.select(t, t * for_t), done.select(b, b * for_b)
            for_t, for_b = for_b, for_b * for_b % prime
        root = u * t
        return root.is_odd().select(-root, root)

    return formula("custom")(root_of_ratio)
