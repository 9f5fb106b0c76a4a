"""Driving a stock Firefox, which Playwright can't, by its own remote protocol, Marionette."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "ArrowLeft": "\ue012", "ArrowUp": "\ue013"}
PATIENCE = 90


def wait_for(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class RefusedError(Exception):
    """Firefox answered a command with an error."""


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self._ask("NewSession")
        self._ask("SetWindowRect", width=1366, height=900)

    def _read(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox has ended"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def _ask(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        if error:
            raise RefusedError(error)
        return result.get("value") if result else None

    def goto(self, address):
        self._ask("Navigate", url=address)

    def evaluate(self, expression, *arguments):
        script = f"return {expression}"
        return self._ask("ExecuteScript", script=script, args=arguments, sandbox=None)

    def text(self, selector):
        """What the element shows, or "" if it is hidden or the page is changing."""
        shown = "e?.getClientRects().length ? e.innerText : ''"
        try:
            return self.evaluate(f"(e => {shown})(document.querySelector(arguments[0]))", selector)
        except RefusedError:
            return ""

    def wait_for(self, selector, words=""):
        wait_for(lambda: (text := self.text(selector)) and words in text)

    def press(self, *keys):
        strokes = [
            {"type": kind, "value": KEYS.get(key, key)}
            for key in keys
            for kind in ("keyDown", "keyUp")
        ]
        self._ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def click(self, selector):
        [element] = self._ask("FindElement", using="css selector", value=selector).values()
        self._ask("ElementClick", id=element)


@contextmanager
def running_firefox(program, profile):
    # Firefox sends all but loopback addresses to its proxy, and this one takes no connections.
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        preferences = {
            "marionette.port": 0,
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "app.normandy.enabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "dom.push.connection.enabled": False,
            "fission.autostart": False,
        }
        for scheme in ("http", "ssl"):
            preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
            preferences[f"network.proxy.{scheme}_port"] = proxy.getsockname()[1]
        lines = (f'user_pref("{name}", {json.dumps(v)});' for name, v in preferences.items())
        (profile / "user.js").write_text("\n".join(lines))
        process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env=os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            note = profile / "MarionetteActivePort"
            port = int(wait_for(lambda: note.exists() and note.read_text()))
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
            process.wait()
