import pytest

from symreg.reading.data import TableOptions, read_table


@pytest.fixture
def read(tmp_path):
    def read(contents, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_table(path, TableOptions(**options))

    return read
