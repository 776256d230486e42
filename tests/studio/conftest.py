import http.client
import json
from contextlib import closing, contextmanager

import pytest

from tests.server.declared import check_reply
from tests.server.fixtures import serving


def checked(route, line):
    check_reply("POST", f"/api/studio/{route}", 200, line)
    return json.loads(line)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return str(tmp_path_factory.mktemp("studio") / "test.db")


@pytest.fixture(scope="module")
def studio(database):
    """One server for a module, since its workers take long to start."""
    with serving(database) as running:
        yield running


@pytest.fixture
def begin(studio):
    """Starts slow work, gives its lines as they come, and hangs up at the end of the block."""

    @contextmanager
    def lines(route, **body):
        with closing(http.client.HTTPConnection("127.0.0.1", studio.port, timeout=120)) as link:
            headers = {"Content-Type": "application/json"}
            link.request("POST", f"/api/studio/{route}", json.dumps(body), headers)
            with closing(link.getresponse()) as response:
                assert response.status == 200, response.read()
                yield (checked(route, line) for line in response)

    return lines


@pytest.fixture
def work(begin):
    """The last line of slow work: its `result`, or the `detail` of its failure."""

    def last(route, **body):
        with begin(route, **body) as lines:
            return list(lines)[-1]

    return last
