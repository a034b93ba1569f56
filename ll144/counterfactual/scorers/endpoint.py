"""The HTTP client of the web scorers. It sends the key only to the address that the user named."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import httpx
from socksio import SOCKSError

from ll144 import __version__
from ll144.counterfactual.scorers.connection import (
    is_untrusted_certificate,
    proxy_for,
    trusted_certificates,
)
from ll144.counterfactual.scorers.deadline import CallThread, CallTimeoutError
from ll144.counterfactual.scorers.model import LARGEST_ANSWER, Failed, ScorerError
from ll144.counterfactual.scorers.replies import at_path, parsed_json
from ll144.counterfactual.scorers.settings import ScorerSettings
from ll144.errors import ConfigError, advice, quoted

# 520 to 524 are Cloudflare's, for a server behind it that is slow or down.
_TRANSIENT_STATUSES = {408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529}
_SECRET_PARAMETER = re.compile("key|token|secret|pass|auth|sig|credential|^code$", re.IGNORECASE)
_CACHE_HEADERS = ("x-cache", "cache-status", "cf-cache-status", "x-cache-status")


@dataclass(frozen=True)
class Reply:
    text: str
    cached: bool


class Endpoint:
    """Posts JSON to one URL, with a timeout and a size limit, and never follows a redirect."""

    def __init__(self, flag: str, address: str, settings: ScorerSettings) -> None:
        flag = advice(terminal=flag, app="The address")
        self._url = url = _parsed(flag, address)
        self._timeout, self._worker = settings.timeout, CallThread()
        key = _typed_key(settings.key) or _key(settings.key_env)
        if (key or url.userinfo) and url.scheme == "http" and not _is_local(url.host):
            raise ConfigError(
                f"{flag}: a key sent over http:// can be read on the way. Use an https:// address."
            )
        pairs = url.params.multi_items()
        secret_values = [value for name, value in pairs if _SECRET_PARAMETER.search(name)]
        # A proxy could not reach this machine's own servers.
        self._proxy = proxy = None if _is_local(url.host) else proxy_for(url)
        secrets = (key, url.password, url.username, *secret_values, proxy and proxy.password)
        self._secrets = [secret for secret in secrets if isinstance(secret, str) and secret]
        self.host = url.netloc.decode()
        """The only part of the address that is recorded: a path or a query may hold a secret."""
        self.place = [self.host, url.path, [p for p in pairs if p[1] not in secret_values]]
        """What tells this endpoint from another, for a hash. A new key does not change it."""
        headers = {"User-Agent": f"ll144/{__version__}", "Accept-Encoding": "identity"}
        self._client = httpx.Client(
            headers=headers | _key_header(key, settings.key_header),
            timeout=settings.timeout,
            follow_redirects=False,
            verify=trusted_certificates() if url.scheme == "https" else True,
            proxy=proxy,
            trust_env=False,
        )

    def post(self, body: Any) -> Reply | Failed:
        try:
            # httpx limits each read; a server that drips its answer needs a limit on the whole.
            answer = self._worker.call(lambda: self._exchange(body), self._timeout)
        except (CallTimeoutError, httpx.ReadTimeout, httpx.WriteTimeout):
            return Failed("timeout", transient=True)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError) as error:
            return self._unreachable(error)
        except httpx.HTTPError as error:
            return Failed("broken_off", self.redact(str(error)), transient=True)
        response, content = answer
        self._raise_if_fatal(response.status_code)
        if len(content) > LARGEST_ANSWER:
            return Failed("too_large")
        text = content.decode("utf-8-sig", "replace")
        status = _status_within(text) if response.is_success else None
        if status:
            self._raise_if_fatal(status)
        # Any other success, such as 202, says that the work is accepted and not that it is done.
        if (status := status or response.status_code) not in (200, 201, 203):
            wait = response.headers.get("retry-after")
            return Failed(f"http_{status}", self.redact(text), status in _TRANSIENT_STATUSES, wait)
        return Reply(text, _from_cache(response.headers))

    def _exchange(self, body: Any) -> tuple[httpx.Response, bytes]:
        # A cookie could tie one submission to the last.
        self._client.cookies.clear()
        with self._client.stream("POST", self._url, json=body) as response:
            content = b""
            for block in response.iter_raw():
                content += block
                if len(content) > LARGEST_ANSWER:
                    break
        return response, content

    def _unreachable(self, error: Exception) -> Failed:
        detail = self.redact(str(error))
        if is_untrusted_certificate(error):
            raise ScorerError(
                f"{self.host}: its certificate is not trusted, so nothing was sent: "
                f"{quoted(detail, 200)}. Check the address. If your company has certificates of "
                "its own, have them installed on this computer"
                + advice(terminal=", or name their file in SSL_CERT_FILE.", app=".")
            )
        if isinstance(error, httpx.ProxyError) and detail.startswith("407"):
            self._raise_if_fatal(407)
        if self._proxy:
            detail = f"through the proxy {self._proxy.netloc.decode()}: {detail}"
        return Failed("unreachable", detail, transient=True)

    def _raise_if_fatal(self, status: int) -> None:
        """Stop the run on a status that every further call would get too."""
        if 300 <= status < 400:
            raise ScorerError(
                f"{self.host}: answered with a redirect (HTTP {status}), which is never followed. "
                "Name the endpoint's final address."
            )
        if status == 401:
            raise ScorerError(
                f"{self.host}: wants a key, or refused this one (HTTP 401). "
                + advice(
                    terminal="Put the key in an environment variable, and name the variable with "
                    "--key-env.",
                    app="Enter the key that the vendor gave you.",
                )
            )
        if status == 402:
            raise ScorerError(
                f"{self.host}: asks for payment (HTTP 402). Settle that, and run again."
            )
        if status == 407:
            raise ScorerError(
                f"{self.host}: the proxy on the way wants a user name and password, or refused "
                "them (HTTP 407). Ask whoever looks after the network to set HTTPS_PROXY to "
                "http://NAME:PASSWORD@PROXY:PORT on this computer."
            )

    def redact(self, text: str) -> str:
        """`text` without the secrets that a server may have echoed."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]").replace(unquote(secret), "[hidden]")
        return text

    def close(self) -> None:
        self._worker.close()
        self._client.close()


def _status_within(text: str) -> int | None:
    """The status of an error that a gateway reports inside a success, as OpenRouter does."""
    answer = parsed_json(text)
    for path in ("error.code", "error.status", "choices.0.error.code"):
        if re.fullmatch("[45][0-9][0-9]", code := str(at_path(answer, path))):
            return int(code)
    return None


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


def _typed_key(key: str) -> str:
    if not (key.strip().isascii() and key.strip().isprintable()):
        raise ConfigError("The key holds a character that no key has. Copy and paste it again.")
    return key.strip()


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
            advice(
                terminal='--key-header: takes only a header\'s name, such as "X-API-Key". '
                "The key itself comes from --key-env.",
                app="The key's header is only a name, such as X-API-Key, and not the key itself.",
            )
        )
    if not key:
        return {}
    return {header: key} if header else {"Authorization": f"Bearer {key}"}


def _from_cache(headers: httpx.Headers) -> bool:
    said = " ".join(headers.get(name, "") for name in _CACHE_HEADERS).lower()
    return bool(re.search(r"(?<![a-z])hit\b", said) or re.match("[1-9]", headers.get("age", "")))
