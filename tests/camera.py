"""A camera on loopback, which serves MPEG-TS and MJPEG over HTTP, and H.264 and G.711 over RTSP."""

import base64
import io
import itertools
import re
import socketserver
import struct
import threading
from contextlib import suppress
from fractions import Fraction

import av
from PIL import Image

from tests.clips import HEIGHT, WIDTH, clock

PASSWORD, KEY = "s3cr/et", "k3yk3y"
_LOGIN = base64.b64encode(f"admin:{PASSWORD}".encode())
_SDP = """v=0\r
s=camera\r
m=video 0 RTP/AVP 96\r
a=rtpmap:96 H264/90000\r
a=control:pictures\r
m=audio 0 RTP/AVP 8\r
a=control:sound\r
"""


class Camera(socketserver.ThreadingTCPServer):
    """Each connection gets `seconds` of ten pictures a second at once, and then hangs on."""

    daemon_threads = True

    def __init__(self, seconds=3):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seconds, self.jump_at, self.on, self.served = seconds, None, True, 0
        self.hang_up = threading.Event()

    def url(self, scheme="http", path="live.ts", password=PASSWORD):
        login = f"admin:{password.replace('/', '%2F')}"
        return f"{scheme}://{login}@127.0.0.1:{self.server_address[1]}/{path}?key={KEY}"

    def cut_off(self):
        """And turn everyone away until `on` is set again."""
        self.on, old, self.hang_up = False, self.hang_up, threading.Event()
        old.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.cut_off()
        self.shutdown()
        self.server_close()

    def pictures(self):
        """H.264 packets, with a keyframe every second."""
        encoder = av.CodecContext.create("libx264", "w")
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        encoder.time_base, encoder.framerate = Fraction(1, 10), 10
        encoder.options = {"tune": "zerolatency", "x264-params": "keyint=10:scenecut=0:threads=1"}
        for tenth in range(self.seconds * 10):
            frame = av.VideoFrame.from_ndarray(clock(tenth % 60 / 10), "rgb24")
            frame.pts = tenth
            yield from encoder.encode(frame)


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        self.hang_up = self.server.hang_up
        with suppress(ConnectionError):
            while self.server.on and (head := self._head()):
                method, target, protocol = head.decode().split()[:3]
                turn = re.search(rb"CSeq: \d+\r\n", head)
                self.start = f"{protocol} %s\r\n{turn[0].decode() if turn else ''}"
                if _LOGIN not in head:
                    self._answer("401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"')
                elif self._serve(method, target, head):
                    self.server.served += 1
                    self.hang_up.wait()
                    return

    def _head(self):
        return b"".join(itertools.takewhile(bytes.strip, iter(self.rfile.readline, b"")))

    def _answer(self, status, *headers, body=""):
        lines = "".join(f"{line}\r\n" for line in headers)
        length = f"Content-Length: {len(body)}\r\n" * (bool(body) or status != "200 OK")
        self.wfile.write(f"{self.start % status}{lines}{length}\r\n{body}".encode())

    def _serve(self, method, target, head):
        """Says whether the pictures were sent."""
        if method == "DESCRIBE":
            self._answer("200 OK", "Content-Type: application/sdp", body=_SDP)
        elif method == "SETUP":
            self._answer("200 OK", "Session: 1", re.search(r"Transport: \S+", head.decode())[0])
        elif "mjpeg" in target:
            self._answer("200 OK", "Content-Type: multipart/x-mixed-replace;boundary=next")
            self._mjpeg()
        else:
            self._answer("200 OK")
            {"GET": self._transport_stream, "PLAY": self._rtp}.get(method, lambda: None)()
        return method in ("GET", "PLAY")

    def _mjpeg(self):
        for tenth in range(self.server.seconds * 10):
            Image.fromarray(clock(tenth / 10)).save(file := io.BytesIO(), "JPEG")
            head = f"--next\r\nContent-Type: image/jpeg\r\nContent-Length: {file.tell()}\r\n\r\n"
            self.wfile.write(head.encode() + file.getvalue() + b"\r\n")
            self.hang_up.wait(0.1)

    def _transport_stream(self):
        with av.open(file := io.BytesIO(), "w", format="mpegts") as container:
            stream = container.add_stream("libx264", rate=10, width=WIDTH, height=HEIGHT)
            for packet in self.server.pictures():
                jumped = packet.pts >= (self.server.jump_at or 1e9) * 10
                packet.pts = packet.dts = packet.pts + 36_000 * jumped
                packet.stream, packet.time_base = stream, Fraction(1, 10)
                container.mux(packet)
        self.wfile.write(file.getvalue())

    def _rtp(self):
        numbers = {0: itertools.count(), 2: itertools.count()}

        def send(channel, kind, stamp, payload):
            header = struct.pack(">BBHII", 0x80, kind, next(numbers[channel]), stamp, channel + 1)
            self.wfile.write(struct.pack(">cBH", b"$", channel, 12 + len(payload)))
            self.wfile.write(header + payload)

        for packet in self.server.pictures():
            for unit in filter(None, re.split(b"\0?\0\0\1", bytes(packet))):
                send(0, 96, 9000 * (packet.pts + 1), unit)
            send(2, 8, 800 * (packet.pts + 1), bytes([0xA5] * 10 + [0x25] * 10) * 40)
