"""Finds the names of what one block's instructions read and write, for their operands and their comments."""

from ..ir.memory import WORD, Ref, Rows, Variable
from ..ir.paths import Path, path_of, path_to
from ..ir.program import Straight
from ..machine.instructions import POOL, SPILL, STORE, Memory, Placed


class BlockPlaces:
    """Locals of different scopes share memory, but never those that one block uses."""

    def __init__(self, block: Straight, vector_bytes: int) -> None:
        self.vector_bytes = vector_bytes
        self.variables: dict[str, dict[int, Variable]] = {}  # by base, and then by offset
        for place in (value.place for value in block.code if value.place):
            for ref in (place.start, place.offsets) if isinstance(place, Rows) else (place,):
                if isinstance(ref, Ref):
                    variable = ref.variable or path_of(ref).variable
                    self.variables.setdefault(ref.base, {})[variable.offset] = variable
        self._paths: dict[Memory, Path] = {}

    def path(self, memory: Memory) -> Path:
        if memory not in self._paths:
            variables = self.variables[memory.base]
            variable = variables[max((start for start in variables if start <= memory.offset), default=min(variables))]
            size = memory.size or (WORD if memory.broadcast else self.vector_bytes)
            self._paths[memory] = path_to(variable, memory.offset, size)
        return self._paths[memory]

    def lane_scalar(self, source: Memory) -> str:
        lane = source.offset % self.vector_bytes // WORD
        return f"lane {lane} of {self.path(Memory(source.base, source.offset - WORD * lane))}"

    def remark(self, each: Placed) -> str:
        """Nothing where the operands say it all."""
        memory, origin = each.memory, each.origin
        if each.moved:
            if memory and memory.base == SPILL:
                return f"{'spill' if each.opcode is STORE else 'reload'} {each.moved.name}".rstrip()
            return "" if memory and memory.base == POOL else each.moved.name
        if origin and origin.result:
            return each.remark or origin.result.remark
        if origin and memory and each.opcode is STORE and not memory.size:
            name = origin.sources[0].name
            return f"{self.path(memory)} = {name}" if name else f"store {self.path(memory)}"
        return ""
