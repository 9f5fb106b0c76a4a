"""Using a running server over HTTP."""

import ssl
import time
from urllib.parse import urlsplit

import httpx2

from tests.support.desk import entries_for, read_items
from tests.support.workbench import PASSWORD

# Each client would otherwise spend a tenth of a second on the machine's certificates.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def http_client(address="", **options):
    # gunicorn may close an idle connection just as it is reused. Browsers retry; httpx doesn't.
    usual = {"follow_redirects": True, "timeout": 60, "trust_env": False}
    limits = httpx2.Limits(max_keepalive_connections=0)
    return httpx2.Client(base_url=address, limits=limits, verify=_NO_TLS, **usual | options)


def post(client, address, **fields):
    headers = {"X-CSRFToken": client.cookies["nunchi_csrf"]}
    if (url := urlsplit(str(address))).netloc:
        headers["Origin"] = f"{url.scheme}://{url.netloc}"
    return client.post(address, data=fields, headers=headers)


def set_password(client, link):
    client.get(link)
    post(client, link, username="root", password=PASSWORD, again=PASSWORD)


def saver(client, page):
    """Returns a function that sends what this page of a desk would, the same on each try."""
    names = [name for _, fields in read_items(page.text) for name in fields]
    entries = entries_for(page.url.path, dict.fromkeys(names, 4))
    headers = {"X-CSRFToken": client.cookies["nunchi_csrf"]}
    return lambda: client.post(page.url.join("../../save/"), json=entries, headers=headers)


def until(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)
