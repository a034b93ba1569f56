"""The HTTP client of the web scorers. It sends the key only to the address that the user named."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import httpx

from ll144 import __version__
from ll144.counterfactual.scorers.deadline import CallTimeoutError, Worker
from ll144.counterfactual.scorers.model import LARGEST_ANSWER, Failed, ScorerError
from ll144.counterfactual.scorers.settings import ScorerSettings
from ll144.errors import ConfigError, quoted

_TRANSIENT_STATUSES = {408, 425, 429, 500, 502, 503, 504, 529}
_SECRET_PARAMETER = re.compile("key|token|secret|pass|auth|sig|credential|^code$", re.IGNORECASE)
_CACHE_HEADERS = ("x-cache", "cache-status", "cf-cache-status", "x-cache-status")


@dataclass(frozen=True)
class Reply:
    text: str
    cached: bool


class Endpoint:
    """Posts JSON to one URL, with a timeout and a size limit, and never follows a redirect."""

    def __init__(self, flag: str, address: str, settings: ScorerSettings) -> None:
        self._url = url = _parsed(flag, address)
        self._timeout, self._worker = settings.timeout, Worker()
        key = _key(settings.key_env)
        if (key or url.userinfo) and url.scheme == "http" and not _is_local(url.host):
            raise ConfigError(
                f"{flag}: a key sent over http:// can be read on the way. Use an https:// address."
            )
        pairs = url.params.multi_items()
        secret_values = [value for name, value in pairs if _SECRET_PARAMETER.search(name)]
        self._secrets = [s for s in (key, url.password, url.username, *secret_values) if s]
        self.host = url.netloc.decode()
        """The only part of the address that is recorded: a path or a query may hold a secret."""
        self.place = [self.host, url.path, [p for p in pairs if p[1] not in secret_values]]
        """What tells this endpoint from another, for a hash. A new key does not change it."""
        headers = {"User-Agent": f"ll144/{__version__}", "Accept-Encoding": "identity"}
        self._client = httpx.Client(
            headers=headers | _key_header(key, settings.key_header),
            timeout=settings.timeout,
            follow_redirects=False,
            # A proxy that the environment names could not reach this machine's own servers.
            trust_env=not _is_local(url.host),
        )

    def post(self, body: Any) -> Reply | Failed:
        try:
            # httpx limits each read; a server that drips its answer needs a limit on the whole.
            return self._worker.call(lambda: self._exchange(body), self._timeout)
        except (CallTimeoutError, httpx.ReadTimeout, httpx.WriteTimeout):
            return Failed("timeout", transient=True)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            return Failed("unreachable", self.redact(str(error)), transient=True)
        except httpx.HTTPError as error:
            return Failed("broken_off", self.redact(str(error)), transient=True)

    def _exchange(self, body: Any) -> Reply | Failed:
        # A cookie could tie one submission to the last.
        self._client.cookies.clear()
        with self._client.stream("POST", self._url, json=body) as response:
            status, content = response.status_code, b""
            self._raise_if_fatal(status)
            for block in response.iter_raw():
                content += block
                if len(content) > LARGEST_ANSWER:
                    return Failed("too_large")
        text = content.decode("utf-8-sig", "replace")
        if not response.is_success:
            wait = response.headers.get("retry-after")
            return Failed(f"http_{status}", self.redact(text), status in _TRANSIENT_STATUSES, wait)
        return Reply(text, _from_cache(response.headers))

    def _raise_if_fatal(self, status: int) -> None:
        """Stop the run on a status that every further call would get too."""
        if 300 <= status < 400:
            raise ScorerError(
                f"{self.host}: answered with a redirect (HTTP {status}), which is never followed. "
                "Name the endpoint's final address."
            )
        if status == 401:
            raise ScorerError(
                f"{self.host}: wants a key, or refused this one (HTTP 401). Put the key in an "
                "environment variable, and name the variable with --key-env."
            )
        if status == 402:
            raise ScorerError(
                f"{self.host}: asks for payment (HTTP 402). Settle that, and run again."
            )

    def redact(self, text: str) -> str:
        """`text` without the secrets that a server may have echoed."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]").replace(unquote(secret), "[hidden]")
        return text

    def close(self) -> None:
        self._worker.close()
        self._client.close()


def _parsed(flag: str, address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65_536:
            url.host.encode("idna")
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    # The address is not repeated, since it may hold a password.
    raise ConfigError(f"{flag}: is not a web address. Write all of it, from https:// on.")


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _key(variable: str | None) -> str:
    if not variable:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key:
        # Not repeated, since the usual mistake is to give the key itself.
        raise ConfigError(
            "--key-env: no environment variable of that name is set. Give the variable's name, "
            "not the key, and set the variable before the run."
        )
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(
            f"--key-env: {variable} holds a line break or another character that no key has. "
            "Set it again."
        )
    return key


def _key_header(key: str, header: str | None) -> dict[str, str]:
    if header and not re.fullmatch(r"[A-Za-z0-9_-]+", header):
        raise ConfigError(
            f"--key-header: takes only a header's name, such as {quoted('X-API-Key')}. "
            "The key itself comes from --key-env."
        )
    if not key:
        return {}
    return {header: key} if header else {"Authorization": f"Bearer {key}"}


def _from_cache(headers: httpx.Headers) -> bool:
    said = " ".join(headers.get(name, "") for name in _CACHE_HEADERS).lower()
    return bool(re.search(r"(?<![a-z])hit\b", said) or re.match("[1-9]", headers.get("age", "")))
