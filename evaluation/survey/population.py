"""Reading a study's population table."""

from collections import defaultdict

from evaluation.models import Study


def read_population(study: Study) -> dict[str, dict[str, float]]:
    """Each attribute's levels with their shares."""
    population: dict[str, dict[str, float]] = defaultdict(dict)
    for attribute, level, share in study.population.values_list("attribute", "level", "share"):
        population[attribute][level] = share
    return dict(population)
