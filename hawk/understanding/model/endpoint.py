"""Which server is asked, and which key it may be shown."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from hawk.core.errors import SetupError
from hawk.core.settings import ModelSettings, server_address

ANTHROPIC = "https://api.anthropic.com"


@dataclass(frozen=True)
class Endpoint:
    url: str
    # Empty if there is none, which only Anthropic is sure to mind.
    key: str = field(repr=False)
    # The address that the SDK's own variables are meant for.
    is_usual: bool = True

    @property
    def lacks_key(self) -> bool:
        return self.url == ANTHROPIC and not self.key

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


def find_endpoint(settings: ModelSettings) -> Endpoint:
    # The SDK's two variables belong together: the key is for that address, and for no other.
    usual_url = "" if settings.base_url else _url_from_environment()
    url = settings.base_url or usual_url or ANTHROPIC
    key, origin = settings.api_key.get_secret_value().strip(), "model.api_key"
    is_usual = url in (usual_url, ANTHROPIC)
    if not key and is_usual:
        key, origin = os.environ.get("ANTHROPIC_API_KEY", "").strip(), "ANTHROPIC_API_KEY"
    # The HTTP library would refuse such a header, and quote it in the error.
    if not re.fullmatch(r"[!-~]*", key):
        raise SetupError(f"{origin} holds a space or a character that no key has. Copy it again.")
    endpoint = Endpoint(url, key, is_usual)
    if key.startswith("sk-ant-") and url.startswith("http:") and not endpoint.is_loopback:
        raise SetupError(
            f"{origin} is an Anthropic key, and {url} would carry it unencrypted. "
            "Use https, or remove the key."
        )
    return endpoint


def _url_from_environment() -> str:
    try:
        return server_address(os.environ.get("ANTHROPIC_BASE_URL", ""))
    except ValueError as error:
        raise SetupError(f"Correct ANTHROPIC_BASE_URL: {error}.") from error
