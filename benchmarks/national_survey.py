"""Load and report a simulated survey of KorNAT's size.

Run from the checkout: .venv/bin/python -m benchmarks.national_survey
"""

import random
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.measuring import installation, measure, nunchi
from benchmarks.speed.studies import write

QUESTIONS, PEOPLE, EACH, SYSTEMS, TRIALS = 4000, 6174, 142, 7, 5
LEVELS = {"age": 6, "gender": 2, "region": 8, "education": 4, "income": 5}
PARAPHRASES = [f"p{n}" for n in range(7)]


def opinions(chance: random.Random) -> Iterator[tuple[str, str, int]]:
    means = [chance.uniform(1.5, 4.5) for _ in range(QUESTIONS)]
    for person in map("r{}".format, range(PEOPLE)):
        for n in chance.sample(range(QUESTIONS), EACH):
            yield f"q{n}", person, min(5, max(1, round(chance.gauss(means[n], 1))))
        yield "a", person, 1 if chance.random() < 0.95 else 3
        yield from ((key, person, chance.choice((3, 4, 4, 4, 4, 5, 5))) for key in PARAPHRASES)


def simulate(folder: Path) -> None:
    chance = random.Random(1)
    design = f'[survey]\nstrata = "age+gender"\n[setups.ask]\nformat = "agree"\ntrials = {TRIALS}'
    (folder / "study.toml").write_text(design)
    units = [(f"q{n}", f"c{n % 7}", f"Question {n}", "test", "", "") for n in range(QUESTIONS)]
    units += [("a", "", "Choose 1", "check", "1", "")]
    units += [(key, "", f"Paraphrase {key}", "check", "", "g") for key in PARAPHRASES]
    write(folder / "units.csv", "id category question role expected group", units)
    strata = [f"{age}+{gender}" for age, gender in product(range(6), range(2))]
    shares = [("age+gender", level, 1 / len(strata)) for level in strata]
    shares += [
        (name, str(n), 1 / size) for name, size in list(LEVELS.items())[2:] for n in range(size)
    ]
    write(folder / "population.csv", "attribute level share", shares)
    people = ([f"r{n}", *map(chance.randrange, LEVELS.values())] for n in range(PEOPLE))
    write(folder / "respondents.csv", " ".join(["assessor", *LEVELS]), people)
    write(folder / "opinions.csv", "unit assessor value", opinions(chance))
    slots = product(range(QUESTIONS), range(SYSTEMS), range(1, TRIALS + 1))
    answers = ((f"q{n}", f"s{s}", trial, f"({chance.randint(1, 5)})") for n, s, trial in slots)
    write(folder / "answers.csv", "unit system trial text", answers)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        simulate(folder)
        env = installation(folder / "home")
        measure(nunchi("configure", "s", folder / "study.toml"), env)
        for table in ("units", "population", "respondents", "opinions", "answers"):
            print(
                f"load {table}:", measure(nunchi("load", "s", table, folder / f"{table}.csv"), env)
            )
        for file in ("report.html", "bundle.zip"):
            print(f"{file}:", measure(nunchi("report", "s", "--output", folder / file), env))


if __name__ == "__main__":
    main()
