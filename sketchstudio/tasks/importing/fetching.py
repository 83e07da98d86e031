"""The program's only use of the network: reading an address that the user has asked for."""

import hashlib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sketchstudio.errors import StudioError
from sketchstudio.progress import Progress

if TYPE_CHECKING:
    from requests import Response

TIMEOUT_SECONDS = 15
PAUSE_SECONDS = 0.5
"""Before the second retry, and doubled for each one after."""
_RETRIES = 3
_BUSY = (429, 500, 502, 503, 504)
_PARTIAL_CONTENT, _NOTHING_LEFT = 206, 416
_CHUNK = 1 << 16


class DownloadError(StudioError):
    pass


class UnreachableError(DownloadError):
    """No server answered, as when the machine is offline."""


def fetch(address: str, path: Path, checksum: str, progress: Progress) -> None:
    """`checksum` is like `sha256:...`. What arrived before a break is kept, and carried on from."""
    if path.exists() and _matches(path, checksum):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f"{path.name}.part")
    start = part.stat().st_size if part.exists() else 0
    # Ranges count the bytes as sent, so they must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with _opened(address, headers) as response:
        if response.status_code != _NOTHING_LEFT:
            with part.open("ab" if response.status_code == _PARTIAL_CONTENT else "wb") as file:
                size = file.tell() + int(response.headers.get("Content-Length", 0))
                for chunk in response.iter_content(_CHUNK):
                    file.write(chunk)
                    progress.report(file.tell() / size if file.tell() <= size else None)
    if _matches(part, checksum):
        part.replace(path)
        return
    part.unlink()
    if not start:
        raise DownloadError(f"{address}: the file does not match its checksum")
    fetch(address, path, checksum, progress)  # the fault may lie in what was kept


@contextmanager
def lines_at(address: str) -> Iterator[Iterator[bytes]]:
    """An address's lines, read as they are used. A reply that is cut off raises `DownloadError`."""
    with _opened(address, {}) as response:
        yield response.iter_lines(_CHUNK)


def _matches(path: Path, checksum: str) -> bool:
    algorithm, expected = checksum.split(":")
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest() == expected


@contextmanager
def _opened(address: str, headers: dict[str, str]) -> Iterator["Response"]:
    import requests  # here, to keep it off the window's start
    import truststore
    from urllib3 import Retry

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    class SystemCertificates(requests.adapters.HTTPAdapter):
        """Beside the ones that requests brings, for networks with their own authority."""

        def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
            super().init_poolmanager(*arguments, ssl_context=context, **options)

        def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
            if proxy.lower().startswith("https:"):
                options["proxy_ssl_context"] = context
            return super().proxy_manager_for(proxy, ssl_context=context, **options)

    retry = Retry(
        _RETRIES,
        connect=0,
        status_forcelist=_BUSY,
        backoff_factor=PAUSE_SECONDS,
        raise_on_status=False,
        respect_retry_after_header=False,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, SystemCertificates(max_retries=retry))
        try:
            response = session.get(address, headers=headers, stream=True, timeout=TIMEOUT_SECONDS)
        except requests.exceptions.SSLError as error:
            raise UnreachableError(f"{address}: its certificate cannot be trusted") from error
        except requests.RequestException as error:
            raise UnreachableError(f"{address}: no answer; is this machine online?") from error
        with response:
            if not response.ok and response.status_code != _NOTHING_LEFT:
                raise DownloadError(f"{address}: {response.status_code} {response.reason}")
            try:
                yield response
            except requests.RequestException as error:
                raise DownloadError(f"{address}: the download broke off") from error
