"""The errors that the generator reports to its user, and how any text of the user's is shown."""


def printable(text: str) -> str:
    """One line, in which each line end, terminal control and direction mark is spelt as Python's escape for it."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


class GeneratorError(Exception):
    """Generation cannot go on; the message says what was wrong and what would be right.

    Each argument is one line of the message, whatever characters it holds.
    """

    def __str__(self) -> str:
        return "\n".join(printable(str(line)) for line in self.args)


class FormulaError(GeneratorError):
    """A formula differs from the law that it claims to compute."""


class BoundError(GeneratorError):
    """A value may not fit where it is used. The limb layer answers by carrying an operand."""


class LimitError(GeneratorError):
    """A CPU model's choices would make the library take more memory than it promises."""
