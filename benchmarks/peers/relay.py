"""The least that a table's server must do: store a move, tell four sockets, and acknowledge it."""

import json
import socket
import sqlite3
import sys
from collections import defaultdict
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, WebSocket, WebSocketDisconnect

app, rooms = FastAPI(), defaultdict(list)
db = sqlite3.connect(f"{sys.argv[1]}/relay.sqlite")
db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (move)")


@app.websocket("/api/rooms/{room}/socket")
async def attend(own: WebSocket, room: str) -> None:
    await own.accept()
    rooms[room].append(own)
    with suppress(WebSocketDisconnect):
        while text := await own.receive_text():
            with db:
                db.execute("INSERT INTO moves VALUES (?)", [text])
            for each in rooms[room]:
                await each.send_text(json.dumps({"type": "state"}))
            await own.send_text(json.dumps({"type": "ack"}))


listening = socket.create_server(("127.0.0.1", 0))
listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listening.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listening])
