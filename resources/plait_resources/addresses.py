"""URLs and HTTP headers in the settings. No message here quotes them, since they may hold secrets."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from plait_engine.language import tr

BAD_PROXY = (
    "This machine's proxy or certificate settings cannot be used. "
    "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, NO_PROXY and SSL_CERT_FILE."
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def fault_in_url(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if sound and not re.search(r"\s", url):
        return None
    return tr("is not a URL. Write it as http://host:port/path or https://host/path, without spaces.")


def fault_in_header(name: str, value: str) -> str | None:
    if not _HEADER_NAME.fullmatch(name):
        return tr("is not a header name. Use letters, digits and hyphens.")
    if not (value.isascii() and value.isprintable()):
        return tr("holds a line break or a character outside ASCII, which HTTP cannot send. Remove it.")
    return None


def shown(url: str) -> str:
    """A URL without its user, password and query."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)


def is_loopback(url: str) -> bool:
    """Whether the server is on this machine, where a proxy would not find it."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
