"""Stands between the game and the host, on loopback, and keeps what the game said."""

import json
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from threading import Thread
from typing import Any

Cell = tuple[int, int, int]


class Relay:
    def __init__(self, host_port: int) -> None:
        self.exchanges: list[dict[str, Any]] = []
        exchanges = self.exchanges

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                exchanges.append(json.loads(body))
                with closing(HTTPConnection("127.0.0.1", host_port)) as host:
                    try:
                        host.request("POST", "/bridge", body, {"Authorization": self.headers["Authorization"]})
                        reply = host.getresponse()
                        data = reply.read()
                        self.send_response(reply.status)
                        self.send_header("Content-Length", str(len(data)))
                        self.end_headers()
                        self.wfile.write(data)
                    except OSError:
                        # One end is down, and the other finds that out by getting no answer.
                        return

            def log_message(self, *_: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self.server.server_port
        Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()

    def actions(self, verb: str) -> list[dict[str, Any]]:
        return [action for exchange in self.exchanges for action in exchange["actions"] if action["do"] == verb]

    def declared(self, key: str) -> dict[str, Any]:
        return {name: what for action in self.actions("declare") for name, what in action.get(key, {}).items()}

    def entry_at(self, cell: Cell) -> Any:
        """What the latest `terrain` with this cell in it had there."""
        for box in reversed(self.actions("terrain")):
            xs, ys, zs = (range(low, high + 1) for low, high in zip(box["at"], box["to"], strict=True))
            if cell[0] in xs and cell[1] in ys and cell[2] in zs:
                entries = [box["palette"][index] for count, index in box["runs"] for _ in range(count)]
                return entries[list(product(ys, zs, xs)).index((cell[1], cell[2], cell[0]))]
        return "unknown"

    def describe(self, cell: Cell) -> str:
        """The block that the host has there, as in `mod:gate door 0-1.5 flammable shut`."""
        entry = self.entry_at(cell)
        name, state = (entry, {}) if isinstance(entry, str) else (entry["block"], entry["state"])
        form = self.declared("blocks").get(name, {})
        heights = f"{form['bottom']}-{form['top']}" if "top" in form else None
        swing = ("open" if state["open"] else "shut") if "open" in state else None
        return " ".join(filter(None, [name, form.get("shape"), heights, *form.get("traits", []), swing]))
