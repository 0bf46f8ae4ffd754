"""Between rows, where each lane's words lie together, and vectors, which hold one word of every lane."""

from ..assembly.emitter import Emitter
from ..ir.memory import WORD, Rows
from ..machine.instructions import Register


class Transposer:
    """Memory moves half a vector at a time, which costs no shuffle."""

    insert: str
    extract: str

    def __init__(self, emitter: Emitter) -> None:
        self.e, self.half = emitter, WORD * emitter.pool.lanes // 2

    def load_word(self, rows: Rows, word: int) -> Register:
        raise NotImplementedError

    def store_words(self, rows: Rows, first: int, words: list[Register]) -> None:
        """Four words of each row, from the `first`."""
        raise NotImplementedError

    def two_rows(self, rows: Rows, lane: int, offset: int) -> Register:
        """Half a vector from this lane's row, and half from that of the lane two further on."""
        lower = self.e.load(memory=self.e.row(rows, lane, offset, self.half))
        return self.e.emit(self.insert, lower, imm=1, memory=self.e.row(rows, lane + 2, offset, self.half))

    def store_two_rows(self, rows: Rows, lane: int, offset: int, both: Register) -> None:
        self.e.effect("store", self.e.row(rows, lane, offset, self.half), both)
        self.e.effect(self.extract, self.e.row(rows, lane + 2, offset, self.half), both, imm=1)

    def interleave(self, odd: int, a: Register, b: Register) -> Register:
        """The even or the odd words of a and b, in turn."""
        return self.e.emit("vpunpckhqdq" if odd else "vpunpcklqdq", a, b)


class _FourLanes(Transposer):
    insert, extract = "vinserti128", "vextracti128"

    def load_word(self, rows: Rows, word: int) -> Register:
        return self.interleave(word & 1, *(self.two_rows(rows, lane, WORD * (word & ~1)) for lane in (0, 1)))

    def store_words(self, rows: Rows, first: int, words: list[Register]) -> None:
        for at in (0, 2):
            for lane in (0, 1):
                self.store_two_rows(rows, lane, WORD * (first + at), self.interleave(lane, words[at], words[at + 1]))


class _EightLanes(Transposer):
    """`vshufi64x2` takes two 128-bit quarters from each source."""

    insert, extract = "vinserti64x4", "vextracti64x4"
    _EVEN, _ODD, _LOWER, _UPPER, _MIDDLE_SWAPPED = 0x88, 0xDD, 0x44, 0xEE, 0xD8

    def load_word(self, rows: Rows, word: int) -> Register:
        offset = WORD * (word & ~3)
        halves = [
            self.interleave(word & 1, *(self.two_rows(rows, lane + k, offset) for k in (0, 1))) for lane in (0, 4)
        ]
        return self.e.vshufi64x2(*halves, imm=self._ODD if word & 2 else self._EVEN)

    def store_words(self, rows: Rows, first: int, words: list[Register]) -> None:
        for odd in (0, 1):
            pairs = self.interleave(odd, *words[:2]), self.interleave(odd, *words[2:])
            for lane, quarters in ((0, self._LOWER), (4, self._UPPER)):
                mixed = self.e.vshufi64x2(*pairs, imm=quarters)
                both = self.e.vshufi64x2(mixed, mixed, imm=self._MIDDLE_SWAPPED)
                self.store_two_rows(rows, lane + odd, WORD * first, both)


TRANSPOSERS: dict[int, type[Transposer]] = {256: _FourLanes, 512: _EightLanes}  # by the vector's bits
