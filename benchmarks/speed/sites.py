"""A throwaway Nunchi and a throwaway Pearmut, each with its default server and storage."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import Usage, installation, measure, nunchi
from benchmarks.speed import studies
from benchmarks.speed.clients import Connection


@contextmanager
def _serving(command: Sequence[object], env: dict[str, str]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [*map(str, command), "--port", str(port)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(arguments, env=env, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


class Nunchi:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder, self.env = folder, installation(folder / "home")
        self.database = folder / "home" / "nunchi.sqlite3"
        self.configure("")

    def run(self, *arguments: object) -> Usage:
        return measure(nunchi(*arguments), self.env)

    def configure(self, design: str) -> None:
        (self.folder / "study.toml").write_text(design)
        self.run("configure", "s", self.folder / "study.toml")

    def load(self, *, units: int, rated: int = 0, words: int = 60) -> dict[str, Usage]:
        files = {
            "units": studies.units_file(self.folder, units),
            "answers": studies.answers_file(self.folder, units, words),
        }
        files |= {"ratings": studies.ratings_file(self.folder, rated)} if rated else {}
        return {table: self.run("load", "s", table, path) for table, path in files.items()}

    @contextmanager
    def serving(self) -> Iterator[str]:
        with _serving(nunchi("serve"), self.env) as address:
            Connection(address).send("/")
            yield address

    def invite(self, *names: str, role: str = "assessor") -> list[str]:
        command = list(map(str, nunchi("invite", "s", *names, "--role", role)))
        printed = subprocess.run(command, env=self.env, check=True, capture_output=True, text=True)
        return printed.stdout.split()[1::2]


class Pearmut:
    def __init__(self, folder: Path, venv: Path) -> None:
        folder.mkdir()
        self._folder, self._bin = folder, venv / "bin"
        self._env = os.environ | {"PEARMUT_ROOT": str(folder)}

    def load(self, *, units: int, seats: int) -> Usage:
        """Every answer is an item of its own, for each of its unit's assessors."""
        data: list[list[object]] = [[] for _person in studies.PEOPLE]
        for unit, system, trial, text in studies.answers(range(units)):
            item = {"src": studies.context(unit), "tgt": {system: text}}
            item["item_id"] = f"{unit}-{system}-{trial}"
            for seat in range(seats):
                data[(unit + seat) % len(data)].append([item])
        slider = {"name": "quality", "min": 1, "max": 5, "step": 1}
        info = {"assignment": "task-based", "protocol": "DA", "sliders": [slider]}
        campaign = {"campaign_id": "s", "info": info | {"users": studies.PEOPLE}, "data": data}
        file = self._folder / "campaign.json"
        file.write_text(json.dumps(campaign, ensure_ascii=False), "utf-8")
        return measure([self._bin / "pearmut", "add", file], self._env)

    @contextmanager
    def serving(self) -> Iterator[str]:
        # Its own command would listen on every interface.
        command = [self._bin / "uvicorn", "pearmut.app:app", "--host", "127.0.0.1"]
        with _serving([*command, "--no-access-log"], self._env) as address:
            yield address

    @staticmethod
    def rate_all(address: str, person: str) -> int:
        connection, who, count = Connection(address), {"campaign_id": "s", "user_id": person}, 0
        while (item := json.loads(connection.send("/get-next-item", who)))["status"] == "ok":
            rated = [{system: {"sliders": {"quality": 3}} for system in item["payload"][0]["tgt"]}]
            actions = [
                {"time": time.time(), "action": name} for name in ("load", "quality", "submit")
            ]
            payload = {"item": item["payload"], "actions": actions, "annotation": rated}
            sent = who | {"item_i": item["info"]["item_i"], "payload": payload}
            connection.send("/log-response", sent)
            count += 1
        return count
