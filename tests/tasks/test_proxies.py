"""Downloads on a network with its own certificate authority, all of it on loopback."""

import os
import select
import socket
import ssl
import sys
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from sketchstudio.tasks.importing.fetching import UnreachableError, lines_at

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets OpenSSL's certificates")


class Handler(BaseHTTPRequestHandler):
    """Serves one line, and is a proxy that tunnels to its server's `target`."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "5")
        self.end_headers()
        self.wfile.write(b"hello")

    def do_CONNECT(self):
        self.server.tunnels += 1
        with socket.create_connection(self.server.target) as far, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    if not (data := end.recv(1 << 16)):
                        return
                    other[end].sendall(data)

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_systems_certificates_count_behind_a_proxy(scheme, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    for name in list(os.environ):
        if name.upper().endswith(("_PROXY", "_CA_BUNDLE")):
            monkeypatch.delenv(name)
    with ExitStack() as stack:

        def serve(scheme):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            if scheme == "https":
                server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return server, f"{scheme}://127.0.0.1:{server.server_port}"

        (site, address), (proxy, proxy_address) = serve("https"), serve(scheme)
        proxy.target, proxy.tunnels = site.server_address, 0
        monkeypatch.setenv("HTTPS_PROXY", proxy_address)
        with pytest.raises(UnreachableError), lines_at(address):
            pass
        authority.cert_pem.write_to_path(tmp_path / "system.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "system.pem"))
        proxy.tunnels = 0
        with lines_at(address) as lines:
            assert list(lines) == [b"hello"]
        assert proxy.tunnels == 1
