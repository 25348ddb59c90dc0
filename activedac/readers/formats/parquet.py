"""Parquet, with flat or nested columns. It needs the `parquet` extra."""

from importlib.util import find_spec

lazy import pyarrow
lazy from pyarrow.parquet import ParquetFile

from activedac.errors import UserError
from activedac.readers.formats.records import read_records
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_bytes, check_shape

# A value that is stored once can fill every row, so the size is checked batch by batch.
_BATCH_ROWS = 256


def read(source: Source) -> Table:
    if not find_spec("pyarrow"):
        raise UserError(
            f'Reading {source.path} needs an extra. Install it: pip install ".[parquet]"'
        )
    unpacked = f"{source.path}, unpacked,"
    try:
        with ParquetFile(source.path) as file:
            stated = file.metadata
            check_shape(source.path, stated.num_rows, stated.num_columns)
            groups = map(stated.row_group, range(stated.num_row_groups))
            check_bytes(unpacked, sum(group.total_byte_size for group in groups))
            size = 0
            for batch in file.iter_batches(_BATCH_ROWS):
                size += batch.nbytes
                check_bytes(unpacked, size)
            records = [record for batch in file.iter_batches() for record in batch.to_pylist()]
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{source.path} is damaged or no Parquet file. Write it again.") from error
    return read_records(records, source)
