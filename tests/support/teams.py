"""Simulated assessors."""

import random
from datetime import UTC, datetime, timedelta


def simulated_ratings(styles, *, units, systems, seed=1, noise=0.7):
    """Rows for `load`. A style is honest, strict, random, flat, rushed, or whom to copy."""
    chance, start = random.Random(seed), datetime(2026, 1, 1, tzinfo=UTC)
    for unit in range(1, units + 1):
        for system in systems:
            truth, given = chance.uniform(1, 5), {}
            for place, (name, style) in enumerate(styles.items()):
                honest = round(truth + chance.gauss(-0.8 * (style == "strict"), noise))
                special = {"random": chance.randint(1, 5), "flat": 3} | given
                given[name] = special.get(style, min(5, max(1, honest)))
                yield {
                    "unit": unit,
                    "system": system,
                    "assessor": name,
                    "value": given[name],
                    "seconds": chance.uniform(1, 2) if style == "rushed" else chance.uniform(6, 20),
                    "given_at": (start + timedelta(hours=unit, minutes=place)).isoformat(),
                }
