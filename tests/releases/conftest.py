import pytest

from tests.releases.recordings import RELEASES


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of each recorded release in turn."""
    return request.param
