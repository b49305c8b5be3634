"""What the language's operations mean, to the bit. Every back end is tested against these functions."""
