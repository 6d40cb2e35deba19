"""The SBOX-COST paper."""
