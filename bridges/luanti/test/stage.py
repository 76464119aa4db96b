"""A real host, Luanti server and headless client, on loopback, with everything they write in one folder."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

MOD = Path(__file__).resolve().parent.parent
PATIENCE = 90
"""In seconds. Only a test that fails waits this long."""

SERVER_SETTINGS = """
secure.http_mods = petwright
petwright.url = http://127.0.0.1:{host_port}/bridge
petwright.max_adopted = 2
petwright.permissions = other.*, props.shared
bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
mg_name = flat
mg_flags = nocaves, nodungeons, light, nodecorations
mgflat_ground_level = -1
water_level = -100
static_spawnpoint = 0, 0, 0
max_block_generate_distance = 3
max_block_send_distance = 3
time_speed = 0
world_start_time = 12000
enable_damage = true
disable_anticheat = true
dedicated_server_step = 0.05
server_map_save_interval = 0.5
"""

CLIENT_SETTINGS = """
video_driver = null
enable_shaders = false
enable_post_processing = false
enable_sound = false
enable_minimap = false
fps_max = 20
fps_max_unfocused = 20
viewing_range = 20
serverlist_url =
update_information_url =
update_last_checked = disabled
contentdb_url =
"""


class Failure(Exception):
    pass


def until(what: str, look: Callable[[], T], holds: Callable[[T], object] = bool) -> T:
    """Looks until what it sees holds, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not holds(seen := look()):
        if time.monotonic() > deadline:
            raise Failure(f"waited in vain until {what}; last saw {seen!r}")
        time.sleep(0.02)
    return seen


def expect(what: str, seen: object, wanted: object) -> None:
    if seen != wanted:
        raise Failure(f"{what}: wanted {wanted!r}, but saw {seen!r}")


def free_port(kind: socket.SocketKind) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def program(*names: str) -> str:
    for name in names:
        if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/games"):
            return found
    raise Failure(f"{names[0]} isn't installed")


class Stage:
    def __init__(self, folder: Path, petwright: Path, guests: Path) -> None:
        self.folder, self.petwright, self.guests, self.world = folder, petwright, guests, folder / "world"
        self.host_port, self.game_port = free_port(socket.SOCK_STREAM), free_port(socket.SOCK_DGRAM)
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self.mods = folder / "mods"
        self.mods.mkdir()

        shutil.copytree(MOD, self.world / "worldmods/petwright", ignore=shutil.ignore_patterns("test"))
        shutil.copytree(MOD / "test/probe", self.world / "worldmods/probe")
        shutil.copytree(MOD / "test/game", self.world / "game")
        backends = "".join(f"{part}backend = sqlite3\n" for part in ("", "player_", "auth_", "mod_storage_"))
        (self.world / "world.mt").write_text(f"gameid = ground\n{backends}")
        (folder / "server.conf").write_text(SERVER_SETTINGS.format(host_port=self.host_port))
        (folder / "client.conf").write_text(CLIENT_SETTINGS)

    def configure(self, settings: str) -> None:
        """Adds to the server's settings, for its next start. Of two lines with one key, the later wins."""
        with (self.folder / "server.conf").open("a") as file:
            print(settings, file=file)

    def start(self, name: str, *command: object, env: dict[str, str] | None = None) -> None:
        with (self.folder / f"{name}.log").open("ab") as log:
            self.running[name] = subprocess.Popen(
                [str(word) for word in command],
                cwd=self.folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def start_luanti(self, name: str, *command: object, **env: str) -> None:
        settings = ("--config", self.folder / f"{name}.conf", "--port", self.game_port, "--logfile", "")
        self.start(name, *command, *settings, env={"HOME": str(self.folder), "LANG": "C.UTF-8", **env})

    def start_host(self, *flags: str) -> None:
        token, store = self.world / "petwright.token", self.folder / "pets.db"
        bridge = ("--bridge", "--port", self.host_port, "--token-file", token, "--store", store)
        self.start("host", self.petwright, "serve", *bridge, "--mods", self.mods, *flags)

    def launch_server(self, **env: str) -> None:
        self.start_luanti("server", program("luantiserver", "minetestserver"), "--world", self.world, **env)

    def start_server(self, **env: str) -> None:
        self.launch_server(**env)
        self.ask("player")

    def start_client(self) -> None:
        self.start_luanti("client", program("luanti", "minetest"), "--address", "127.0.0.1", "--name", "ana", "--go")
        until("the player joins", lambda: self.ask("player"))

    def stop(self, name: str, how: signal.Signals = signal.SIGTERM) -> None:
        process = self.running.pop(name)
        process.send_signal(how)
        process.wait(PATIENCE)

    def close(self) -> None:
        for name in list(self.running):
            self.stop(name, signal.SIGKILL)

    def log(self, name: str) -> str:
        file = self.folder / f"{name}.log"
        return file.read_text(errors="replace") if file.exists() else ""

    def ask(self, command: str, *args: object) -> Any:
        """Runs one of the probe's commands, in the server's next step."""
        draft, reply = self.world / "draft.json", self.world / "reply.json"
        draft.write_text(json.dumps({"command": command, "args": args}))
        draft.rename(self.world / "request.json")

        def is_answered() -> bool:
            for name, process in self.running.items():
                if process.poll() is not None:
                    raise Failure(f"the {name} exited with {process.returncode}")
            return reply.exists()

        until(f"the probe answers `{command}`", is_answered)
        result = json.loads(reply.read_text()).get("result")
        reply.unlink()
        return result
