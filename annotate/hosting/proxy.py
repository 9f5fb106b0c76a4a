"""Middleware that checks a request against NUNCHI_URL, and applies a reverse proxy's headers."""

import ipaddress
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext_noop

from annotate.hosting.error_pages import misconfigured, warn_once
from annotate.hosting.health import health

_WRONG_HOST = gettext_noop(
    "The server doesn’t answer to this host name. Set NUNCHI_URL to the address that people use, "
    "and have any proxy pass on the Host header."
)
_NO_SCHEME = gettext_noop(
    "NUNCHI_URL starts with https, but nothing says that this request came by HTTPS. Open that "
    "address, and have the proxy send the header X-Forwarded-Proto."
)
_WRONG_SCHEME = gettext_noop(
    "This request came by HTTPS. Set NUNCHI_URL to the address that people use, starting with "
    "https."
)
_NO_CLIENT = (
    "A request did not say whom the proxy got it from, so all participants count as one address. "
    "The proxy must send X-Forwarded-For, and connect from loopback or a private address."
)


class ProxyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        self._url = url = urlsplit(settings.NUNCHI_URL)
        self._is_https = url.scheme == "https"
        self._port = str(url.port or 80)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        prefix = self._url.path
        if request.path_info == prefix:
            return HttpResponseRedirect(f"{prefix}/")
        # Some proxies take the sub-path off, and some leave it on.
        if prefix and request.path_info.startswith(f"{prefix}/"):
            request.path = request.path_info
            request.path_info = request.META["PATH_INFO"] = request.path[len(prefix) :]
        # A container's or a balancer's probe knows neither the host name nor the scheme.
        if request.path_info in ("/health/", "/health"):
            return health(request)
        # The page with the hint needs its style sheet.
        if not request.path_info.startswith("/static/"):
            if hint := self._mismatch(request):
                return misconfigured(request, hint)
            self._apply_proxy_headers(request)
        return self._get_response(request)

    def _mismatch(self, request: HttpRequest) -> str:
        try:
            request.get_host()
        except DisallowedHost:
            return _WRONG_HOST
        scheme = request.META.get("HTTP_X_FORWARDED_PROTO", "")
        # Not a redirect, which would never end if HTTPS stops at a balancer before the proxy.
        if self._is_https and not request.is_secure():
            return _NO_SCHEME
        if not self._is_https and scheme.startswith("https"):
            return _WRONG_SCHEME
        return ""

    def _apply_proxy_headers(self, request: HttpRequest) -> None:
        meta = request.META
        if self._url.netloc and "HTTP_X_FORWARDED_PROTO" in meta:
            # A proxy may drop the port, or name its own target.
            meta["HTTP_HOST"] = self._url.netloc
        # Only the last entry is the proxy's. The client may have made up the others.
        client = meta.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip()
        if client and self._is_from_proxy(request):
            meta["REMOTE_ADDR"] = client
        elif self._is_https:
            warn_once(_NO_CLIENT)

    def _is_from_proxy(self, request: HttpRequest) -> bool:
        """Whether a proxy sent it. NUNCHI_URL tells, as Nunchi has one port and no HTTPS."""
        peer = _address(request.META.get("REMOTE_ADDR", ""))
        if self._is_https:
            return peer.is_private
        # Without HTTPS, a neighbour on the network is more likely a visitor than a proxy.
        return bool(self._url.netloc) and peer.is_loopback and request.get_port() != self._port


@lru_cache(maxsize=64)
def _address(peer: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address(peer)
    except ValueError:
        # A Unix socket has no address, and its other end is on this machine.
        return ipaddress.ip_address("127.0.0.1")
