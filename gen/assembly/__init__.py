"""From routines to assembly, for any instruction set: `instruction_set.py` says what each must supply."""
