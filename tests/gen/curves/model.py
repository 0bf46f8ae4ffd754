"""A twisted Edwards curve in plain integers. It shares no code with the generator or the audit."""

import tomllib
from dataclasses import dataclass

from sympy import sympify
from sympy.ntheory import sqrt_mod

NEUTRAL = 0, 1
NAMED_PRIMES = {
    "bls12-381-scalar": 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001,
    "bn254-scalar": 21888242871839275222246405745257275088548364400416034343698204186575808495617,
}


@dataclass(frozen=True)
class Model:
    p: int
    a: int
    d: int
    order: int
    cofactor: int
    base_y: int
    base_x: int | None = None

    @staticmethod
    def read(path):
        fields = tomllib.loads(path.read_text())
        keys = ("a", "d", "order", "cofactor", "base_y", "base_x")
        prime = NAMED_PRIMES.get(fields["prime"]) or int(sympify(fields["prime"]))
        a, d, *others = (sympify(fields[key]) for key in keys if key in fields)
        return Model(prime, int(a), int(d.p * pow(d.q, -1, prime)), *map(int, others))

    @property
    def size(self):
        return (self.p.bit_length() + 8) // 8

    @property
    def base(self):
        return (self.base_x, self.base_y) if self.base_x else self.decode(self.to_bytes(self.base_y))

    def to_bytes(self, number):
        return number.to_bytes(self.size, "little")

    def encode(self, point):
        return self.to_bytes(point[1] | ((point[0] % 2) << (8 * self.size - 1)))

    def decode(self, encoding):
        """None off the curve, and where a spare bit is set. Other encodings that are not canonical are taken."""
        sign, y = divmod(int.from_bytes(encoding, "little"), 1 << (8 * self.size - 1))
        if y >> self.p.bit_length():
            return None
        x = sqrt_mod((y * y - 1) * pow(self.d * y * y - self.a, -1, self.p) % self.p, self.p)
        return None if x is None else (int(x if x % 2 == sign else -x) % self.p, y % self.p)

    def _sum(self, first, second):
        (x1, y1, z1), (x2, y2, z2), p = first, second, self.p
        xx, yy, zz = x1 * x2 % p, y1 * y2 % p, z1 * z2 % p
        above, below = (zz * zz + self.d * xx * yy) % p, (zz * zz - self.d * xx * yy) % p
        return (x1 * y2 + y1 * x2) * zz * below % p, (yy - self.a * xx) * zz * above % p, above * below % p

    def combine(self, *terms):
        """The sum of scalar·point. A scalar may be negative."""
        terms = [(abs(scalar), (x if scalar > 0 else -x, y, 1)) for scalar, (x, y) in terms]
        total = 0, 1, 1
        for bit in reversed(range(max(scalar for scalar, _ in terms).bit_length())):
            total = self._sum(total, total)
            for scalar, point in terms:
                total = self._sum(total, point) if (scalar >> bit) & 1 else total
        inverse = pow(total[2], -1, self.p)
        return total[0] * inverse % self.p, total[1] * inverse % self.p

    def random_point(self, generator):
        encodings = (self.encode((generator.randrange(2), generator.randrange(self.p))) for _ in range(1000))
        return next(filter(None, map(self.decode, encodings)))

    def multiples(self, point):
        """All of them, from the neutral point on."""
        found = [NEUTRAL]
        while (following := self.combine((1, found[-1]), (1, point))) != NEUTRAL:
            found.append(following)
        return found
