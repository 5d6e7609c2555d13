import pytest

from tests.support import postgres


@pytest.fixture
def board_location():
    return postgres.fresh_board()
