"""The plan of each operation: which primitives it must call, in what order, and on what memory."""
