# DMS_GEHEIMNIS=whsec_… HOST=0.0.0.0 PORT=8099 python3 receiver.py
import hmac
import json
import os
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = os.environ.get("DMS_GEHEIMNIS", "").encode()
if not SECRET:
    raise SystemExit("DMS_GEHEIMNIS is not set")


def verify(body: bytes, sent_at: str, signature: str) -> bool:
    mac = hmac.new(SECRET, sent_at.encode() + b"." + body, "sha256")
    return (
        hmac.compare_digest(signature.encode(), b"v1=" + mac.hexdigest().encode())
        and abs(time.time() - int(sent_at)) <= 300
    )


class Receiver(BaseHTTPRequestHandler):
    last_id: str = ""

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(max(0, min(length, 4096)))
        header = self.headers.get
        if not verify(body, header("X-DMS-Zeit", ""), header("X-DMS-Signatur", "")):
            return self.send_error(401)
        message = json.loads(body)
        if message["id"] != Receiver.last_id:
            print("neuePost", message["daten"]["neuePost"], flush=True)
        Receiver.last_id = message["id"]
        self.send_response(204)
        self.end_headers()


address = (os.environ.get("HOST", "127.0.0.1"), int(os.environ.get("PORT", 8099)))
ThreadingHTTPServer(address, Receiver).serve_forever()
