"""HTTP clients that cost little, since they share the machine with the server."""

import gzip
import json
import re
import secrets
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlsplit


class Connection:
    """Keeps alive, keeps cookies and follows redirects, as a browser does."""

    def __init__(self, address: str) -> None:
        self._http = HTTPConnection(urlsplit(address).netloc, timeout=600)
        self._cookies = SimpleCookie()

    def send(self, path: str, payload: Any = None) -> str:
        cookies = {name: morsel.value for name, morsel in self._cookies.items()}
        headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json",
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies.get("nunchi_csrf", ""),
        }
        body = None if payload is None else json.dumps(payload).encode()
        try:
            self._http.request("POST" if body else "GET", path, body, headers)
            response = self._http.getresponse()
        except ConnectionError:
            # The server has closed an idle connection.
            self._http.close()
            self._http.request("POST" if body else "GET", path, body, headers)
            response = self._http.getresponse()
        data = response.read()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self._cookies.load(cookie)
        if response.status == 302:
            return self.send(response.headers["Location"])
        if response.status not in (200, 204):
            raise RuntimeError(f"{path} gave {response.status}")
        return (gzip.decompress(data) if response.headers["Content-Encoding"] else data).decode()


class Desk:
    """Sends what the desk's script sends: each rating alone, and a request for each next unit."""

    def __init__(self, link: str) -> None:
        self._connection = Connection(link)
        self._link = urlsplit(link).path
        self.show(self._connection.send(self._link))

    def show(self, page: str) -> None:
        self._data = dict(re.findall(r'data-(task|url|ahead)="([^"]*)"', page))
        #: Those that are not rated yet.
        self.fields: list[str] = re.findall(r'name="was-(j-[^"]*)" value=""', page)

    def save(self) -> None:
        field = self.fields.pop(0)
        entry = {"id": secrets.token_hex(12), "task": self._data["task"], "name": field}
        entry |= {"value": "3", "was": ""}
        path = self._data["url"].partition("tasks/")[0] + "save/"
        reply = json.loads(self._connection.send(path, [entry | {"seconds": 4.2}]))
        if reply["outcomes"][0]["problem"]:
            raise RuntimeError(reply)

    def ahead(self) -> str:
        return self._connection.send(f"{self._data['ahead']}?besides={self._data['task']}")

    def rate_all(self) -> int:
        count = 0
        while self.fields:
            following = self.ahead()
            while self.fields:
                self.save()
                count += 1
                # As the page does after each reply, for as long as it has no unit ready.
                following = following or self.ahead()
            self.show(following or self._connection.send(self._link))
        return count
