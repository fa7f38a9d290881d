"""Proxies and certificates, with servers on loopback. Every download uses the same client."""

import socket
import socketserver
import ssl
import subprocess
import threading

import httpx2
import pytest

from reelgraph.errors import SettingsError
from reelgraph.models.http import connection_remedy, new_client
from tests.mock_server import MockServer


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for scheme in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme.upper()}_PROXY", raising=False)


class Socks(socketserver.BaseRequestHandler):
    """Agrees to any destination, and then answers in its place."""

    def handle(self):
        for reply in (b"\5\0", b"\5\0\0\1" + bytes(6), b"HTTP/1.1 204 No Content\r\n\r\n"):
            self.server.heard.append(self.request.recv(4096))
            self.request.sendall(reply)


def test_a_socks_proxy_is_used(monkeypatch, server):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.heard = []
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        with new_client(30) as client:
            assert client.get(server.url).status_code == 204
    assert proxy.heard[1].endswith(socket.inet_aton("127.0.0.1") + server.server_port.to_bytes(2))


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://me:secret@127.0.0.1:1")
    with pytest.raises(SettingsError, match="ALL_PROXY") as raised:
        new_client(1)
    assert "secret" not in str(raised.value)


def test_a_certificate_is_trusted_once_openssl_would_trust_it(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    own = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *own.split(), "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = MockServer()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http:", "https:")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with server:
        with new_client(30) as client, pytest.raises(httpx2.ConnectError) as raised:
            client.get(url)
        assert "system's store" in connection_remedy(raised.value, "")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with new_client(30) as client:
            assert client.get(url).is_success
