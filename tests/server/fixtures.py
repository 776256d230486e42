"""Servers and databases for tests. Every server listens on loopback, on a port of its own."""

import http.client
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from tests.server.declared import check_reply

OWNER = "the-owner's-token-in-tests"
MEMORY = "/dev/shm"


class Caller:
    """Sends requests with one token, and checks each status."""

    def __init__(self, port, token=None):
        self.port = port
        self.token = token

    def send(self, method, path, body=None, headers=()):
        """The status, the reply and its headers."""
        sent = {"Content-Type": "application/json", **dict(headers)}
        if self.token:
            sent["Authorization"] = f"Bearer {self.token}"
        data = json.dumps(body) if isinstance(body, dict | list) else body
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as link:
            link.request(method, path, data, sent)
            response = link.getresponse()
            text = response.read().decode()
        is_json = "json" in response.headers.get("Content-Type", "")
        reply = None if response.status == 204 else json.loads(text) if is_json else text
        if is_json and text:
            check_reply(method, path, response.status, text)
        return response.status, reply, response.headers

    def call(self, method, path, body=None, status=200):
        found, reply, _ = self.send(method, path, body)
        assert found == status, reply
        return reply

    def get(self, path, body=None, status=200):
        return self.call("GET", path, body, status)

    def post(self, path, body=None, status=200):
        return self.call("POST", path, body, status)

    def put(self, path, body=None, status=200):
        return self.call("PUT", path, body, status)

    def patch(self, path, body=None, status=200):
        return self.call("PATCH", path, body, status)

    def delete(self, path, body=None, status=204):
        return self.call("DELETE", path, body, status)


class Api:
    def __init__(self, port, site=None):
        self.port = port
        self.site = site
        self.anyone = self.caller(None)
        self.owner = self.caller(OWNER)

    def caller(self, token):
        return Caller(self.port, token)

    def player(self, name="Ada"):
        return self.caller(self.anyone.post("/api/players", {"name": name})["token"])

    def settled(self, problem):
        """A problem, once no work on it is pending."""
        deadline = time.monotonic() + 180
        while (found := self.owner.get(f"/api/problems/{problem}"))["busy"]:
            assert time.monotonic() < deadline, found
            time.sleep(0.05)
        return found


@contextmanager
def serving(url):
    """A server on a thread of this process."""
    from playproof.server.app import create_app
    from playproof.server.listening import listen, server_for
    from playproof.store.database import Database

    with listen("127.0.0.1", 0) as listener, Database(url) as database:
        database.migrate()
        app = create_app(database, owner_token=OWNER)
        server = server_for(app)
        thread = threading.Thread(target=server.run, args=([listener],))
        api = Api(listener.getsockname()[1], app.state.site)
        thread.start()
        try:
            api.anyone.get("/healthz")
            yield api
        finally:
            server.should_exit = True
            thread.join()


class Process(Api):
    """`playproof serve`, as a user starts it."""

    def __init__(self, folder, *arguments, token=OWNER):
        command = [sys.executable, "-m", "playproof", "serve", "--port", "0", *arguments]
        environment = {**os.environ, "PLAYPROOF_ADMIN_TOKEN": token or ""}
        # A pipe, since a test may forbid the process to write to files.
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
        )
        self.greeting = ""
        while "/owner" not in self.greeting:
            line = self.process.stderr.readline()
            assert line, self.greeting
            self.greeting += line
        self._said = []
        self._reader = threading.Thread(target=self._said.extend, args=(self.process.stderr,))
        self._reader.start()
        super().__init__(int(line.rpartition(":")[2].partition("/")[0]))
        self.anyone.get("/healthz")

    def stop(self, how=signal.SIGTERM):
        """Returns the server's log. Its workers share the pipe, so they have ended too."""
        self.process.send_signal(how)
        self.process.wait(60)
        self._reader.join(60)
        assert not self._reader.is_alive(), "a worker has outlived its server"
        self.process.stderr.close()
        return "".join(self._said)


@pytest.fixture
def start_server(tmp_path):
    """Starts server processes, and ends them after the test."""
    started = []

    def start(*arguments, **options):
        started.append(Process(tmp_path, *arguments, **options))
        return started[-1]

    yield start
    logs = [server.stop() for server in started]
    assert not any("Traceback" in log for log in logs), logs


class Postgres:
    """A PostgreSQL of our own, reached through a socket in its own folder."""

    def __init__(self, programs, folder):
        self._programs = programs
        self.folder = folder
        self._user = {}
        if os.geteuid() == 0:  # as which it refuses to run
            shutil.chown(folder, "nobody")
            self._user = {"user": "nobody"}
        self._run(
            "initdb", "--no-sync", "--auth=trust", "--username=tests", "--no-locale", "-Eutf8"
        )
        self.start()

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **self._user)

    def start(self):
        options = f"-c listen_addresses= -k {self.folder} -c fsync=off -c shared_buffers=16MB"
        self._run("pg_ctl", "start", "--wait", "-l", f"{self.folder}/log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        import psycopg

        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(host=self.folder, user="tests", dbname="postgres") as link:
            link.autocommit = True
            link.execute(f"CREATE DATABASE {name}")
        return f"postgresql://tests@/{name}?host={self.folder}"


@pytest.fixture(scope="session")
def postgres(program_on_path):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else Path(program_on_path("initdb")).resolve()
    # Each database is hundreds of files, which a slow disk takes a second to delete.
    roomy = os.path.isdir(MEMORY) and shutil.disk_usage(MEMORY).free > 4 * 2**30
    with ExitStack() as stack:
        temporary = tempfile.TemporaryDirectory(
            prefix="playproof-pg-", dir=MEMORY if roomy else None
        )
        folder = stack.enter_context(temporary)
        server = Postgres(initdb.parent, folder)
        stack.callback(server.stop)
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """A new, empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/test.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def api(database_url):
    with serving(database_url) as running:
        yield running


@pytest.fixture
def sqlite_api(tmp_path):
    with serving(str(tmp_path / "test.db")) as running:
        yield running
