"""Random numbers that follow from a study's seed, so that every draw can be repeated."""

import hashlib

#: How many different numbers `draw` gives.
DRAWS = 2**56


def draw(seed: int, *names: object) -> int:
    """A random number that depends only on the seed and the names, and not on the load order."""
    digest = hashlib.blake2b(repr((seed, *names)).encode(), digest_size=7).digest()
    return int.from_bytes(digest)
