"""The web app on a free loopback port: in a thread of this process, or as the real command."""

import json
import subprocess
import sys
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager

from waitress import wasyncore

from autograder.web.server import create_server
from autograder.web.session import GradingSession
from tests.support import ROOT


def send_request(url, body=None, **headers):
    """GET `url`, or POST `body` to it as JSON. Return the status and the text of the response."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"} | headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.status, response.read().decode(errors="replace")
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def create_grade_edit(marks_row, **entry):
    """Return the body of `edit-grade` that sets the one field in `entry`, for an ungraded row of marks.csv."""
    (field,) = entry
    target = [marks_row["assignment"], marks_row["question"], marks_row["answer"], ""]
    return {"targets": [target], "field": field, "entry": entry, "seen": [{}]}


@contextmanager
def serve_in_thread(results_directory):
    """Serve `results_directory` from this process, and yield the URL."""
    server, url = create_server(GradingSession(results_directory), port=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield url
    finally:
        server.task_dispatcher.shutdown()
        # The callback runs in the server's thread, whose loop ends when it has no socket left.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join()


class ServerProcess:
    """A running `reglab mark`, with its `process` and its `url`."""

    def __init__(self, results_directory):
        command = [sys.executable, "-m", "autograder", "mark", results_directory, "--no-browser"]
        self.process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
        self.url = self.process.stdout.readline().split()[-1]

    def stop_gracefully(self):
        """Send SIGTERM, and return what the command printed before it exited."""
        self.process.terminate()
        return self.process.communicate()[0]


@contextmanager
def serve_in_subprocess(results_directory):
    """Yield a `ServerProcess` for `results_directory`, and kill it afterwards."""
    server = ServerProcess(results_directory)
    try:
        yield server
    finally:
        server.process.kill()
        server.process.wait()
        server.process.stdout.close()
