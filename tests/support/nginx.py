"""Real nginx on loopback, with deploy/nginx.conf changed only as an admin would change it."""

import os
import shutil
import socket
import ssl
import subprocess
import time

import httpx2
import pytest

from tests.support.studies import ROOT


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


class Nginx:
    def __init__(self, folder, *, path=""):
        self._program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
        if not (self._program and shutil.which("openssl")):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx or openssl is missing")
        self._folder, self._path = folder, path
        self.plain_port, self._port, self.upstream = free_ports(3)
        self.origin = f"https://localhost:{self._port}"
        self.url = self.origin + path

    def __enter__(self):
        folder = self._folder
        folder.mkdir()
        certificate = (
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem "
            "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
        )
        subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        for old, new in {
            "/etc/letsencrypt/live/example.org": folder,
            "/var/log/nginx": folder,
            "example.org": "localhost",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self._port}",
            "127.0.0.1:8000": f"127.0.0.1:{self.upstream}",
            "location / {": f"location {self._path}/ {{",
        }.items():
            assert old in site
            site = site.replace(old, str(new))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        # The logs outside the site's blocks stand for those of a distribution's own nginx.conf.
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/main.log;"
            f"events {{}} http {{ access_log {folder}/access.log; {temporary}\n{site}}}"
        )
        self._process = subprocess.Popen([self._program, "-c", folder / "nginx.conf"])
        while not (folder / "pid").exists():
            assert self._process.poll() is None, self.logs()
            time.sleep(0.05)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def client(self, *, source="127.0.0.1", **options):
        trust = ssl.create_default_context(cafile=self._folder / "fullchain.pem")
        transport = httpx2.HTTPTransport(verify=trust, local_address=source)
        usual = {"follow_redirects": True, "timeout": 60, "trust_env": False}
        return httpx2.Client(base_url=self.url, transport=transport, **usual | options)

    def logs(self):
        return "".join(log.read_text() for log in self._folder.glob("*.log"))
