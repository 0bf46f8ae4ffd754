"""The schemes: EdDSA, the double-odd ones, and a bare curve. Each owns its operations, sources, answers and limits."""
