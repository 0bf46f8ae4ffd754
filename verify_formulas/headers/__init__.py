"""What C is told. The audit writes each generated header again, from its own contracts, and the two must agree."""
