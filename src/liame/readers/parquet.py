"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator

from pyarrow.parquet import ParquetFile

from liame.readers.options import ReadOptions
from liame.readers.rows import Row
from liame.readers.source import MB, Source, damage_as


def read_parquet(source: Source, options: ReadOptions) -> Iterator[Row]:
    with damage_as("a Parquet file"), source.opener() as stream:
        file = ParquetFile(stream, buffer_size=MB, pre_buffer=False)
        for batch in file.iter_batches(256, use_threads=False):
            yield from batch.to_pylist()
