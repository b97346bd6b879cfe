"""Where this machine can be reached. It is read from the adapters; nothing connects outward."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import _

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


def own() -> list[str]:
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    return [ip if isinstance(ip, str) else ip[0] for ip in found]


def local_network() -> list[str]:
    """The likeliest for a phone first: home routers give out 192.168, and containers 172."""
    found = map(ip_address, own())
    usable = (
        str(ip) for ip in found if ip.version == 4 and not (ip.is_loopback or ip.is_link_local)
    )
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


def host_of(address: str) -> str:
    """The name in `name:port` or in a whole address; empty if there is none."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def tunnel(address: str) -> str:
    """As a browser names it in Origin."""
    if not (host_of(address) and address.lower().startswith(("http://", "https://"))):
        text = _("{text} is not an address such as https://table.example.org.")
        raise TacticsError(text.format(text=shown(address)))
    parts = urlsplit(address.lower())
    return f"{parts.scheme}://{parts.netloc}"
