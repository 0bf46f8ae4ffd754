"""The system's libsodium, which gives the expected keys, signatures and points."""

import ctypes
import ctypes.util
from functools import cache


@cache
def library():
    loaded = ctypes.CDLL(ctypes.util.find_library("sodium"))
    assert loaded.sodium_init() >= 0
    return loaded


def result_of(function, *arguments):
    """The 32 bytes that the function writes to its first parameter, or None if it refuses."""
    out = ctypes.create_string_buffer(32)
    return None if getattr(library(), function)(out, *arguments) else out.raw
