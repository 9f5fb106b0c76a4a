"""Eight assessors rate while the server is killed and PostgreSQL is restarted."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.survive.assessors import Team
from benchmarks.survive.audit import audit, audit_the_audit
from benchmarks.survive.site import throwaway

RESTART_EVERY = 4


def killed_server(folder: Path, database: str, kills: int) -> Iterator[str]:
    chance, restarts = random.Random(1), 0
    with throwaway(folder, database) as site:
        team = Team(site)
        site.serve()
        with team.rating():
            for number in range(kills):
                if site.postgres and number % RESTART_EVERY == 0:
                    team.await_more(chance.randint(50, 250))
                    site.postgres.restart()
                    restarts += 1
                team.await_more(chance.randint(50, 250))
                site.kill()
                site.serve()
            team.await_more(1)
        audit(site, team)
        yield f"{kills} kills and {restarts} restarts of PostgreSQL. {team}"
        yield audit_the_audit(site, team)
