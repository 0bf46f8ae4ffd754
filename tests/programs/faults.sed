# Makes a backend flip the bits of `spoiling` in each number whose inverse it proposes. See faults.c.
/^\tcall edlanes_[a-z0-9]*_propose_inverse/ i\
\tmovb spoiling(%rip),%al\
\txorb %al,(%rsi)
/_propose_inverse(frame/ i\
\t{ extern uint8_t spoiling; frame[at_number] ^= spoiling; }
