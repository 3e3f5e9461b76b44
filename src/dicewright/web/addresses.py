"""Where a server can be reached, and which pages may use it."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import ifaddr

from dicewright.errors import InputError


class Address:
    """Holds the listening socket. `own` is for this computer, and `shared`, if any, for others."""

    def __init__(self, host: str, port: int, public_url: str | None) -> None:
        public = _public(public_url) if public_url is not None else None
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self.socket = socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, UnicodeError, TypeError) as error:
            reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise InputError(
                f"Cannot listen on {host}, port {port}: {reason}. Try another --port or --host."
            ) from None
        # asyncio would not set this on such a socket, and each reply would wait 40 ms.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = self.socket.getsockname()[:2]
        number = ipaddress.ip_address(bound.partition("%")[0])
        loopback = "::1" if ":" in host else "127.0.0.1"
        self.own = _url(loopback if number.is_unspecified else bound, port)
        nearby = _nearby() if number.is_unspecified else None if number.is_loopback else bound
        self.shared = public or (nearby and _url(nearby, port))
        self._public = public
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, urlsplit(public or "").hostname}

    def admits(self, host: str, origin: str | None) -> bool:
        """Another site's page is refused, even one that points its own name at this server."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        is_ours = name in self._names or name.endswith(".local") or _is_number(name)
        return is_ours and origin in (
            None,
            f"http://{host}",
            f"https://{host}",
            self._public or None,
        )


def _public(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        if parts.scheme in ("http", "https") and parts.hostname and not parts.path.strip("/"):
            usual = f":{443 if parts.scheme == 'https' else 80}"
            return f"{parts.scheme}://{parts.netloc.removesuffix(usual)}"
    raise InputError(
        f"--public-url takes a site with no path, such as https://dice.example, not {url!r}."
    )


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_number(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _nearby() -> str | None:
    """This computer's address on a home network, rather than on a container's or a VPN's."""
    found = [
        each.ip
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return min(
        found,
        key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")),
        default=None,
    )
