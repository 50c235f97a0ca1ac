"""Writes the rows of the Parquet file on standard input as JSON Lines.

It runs outside the sandbox, on the user's interpreter. Exit code 3 means that pyarrow is missing.
"""

import sys

# `python -c` looks in the working folder first, which may hold files that a model wrote.
sys.path[:] = [folder for folder in sys.path if folder]

import base64  # noqa: E402
import decimal  # noqa: E402
import json  # noqa: E402
import os  # noqa: E402
from typing import Any  # noqa: E402

ROWS_AT_ONCE = 16  # A row may hold many megabytes of tests.


def plain(value: Any) -> object:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return base64.b64encode(value).decode()
    if isinstance(value, decimal.Decimal):
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def with_dicts(value: Any, kind: Any) -> Any:
    """pyarrow gives a column of maps as lists of pairs."""
    if value is None or "map<" not in str(kind):
        return value
    if hasattr(kind, "item_type"):
        return {str(key): with_dicts(item, kind.item_type) for key, item in value}
    if isinstance(value, dict):
        return {field.name: with_dicts(value[field.name], field.type) for field in kind}
    return [with_dicts(item, kind.value_type) for item in value]


def main() -> int:
    try:
        import pyarrow.parquet
    except ImportError:
        return 3
    try:
        table = pyarrow.parquet.ParquetFile(sys.stdin.buffer, buffer_size=1 << 20)
        row_kind = pyarrow.struct(list(table.schema_arrow))
        for batch in table.iter_batches(ROWS_AT_ONCE, use_threads=False):
            for row in batch.to_pylist():
                print(json.dumps(with_dicts(row, row_kind), default=plain))
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


code = main()
sys.stdout.flush()
# Now and then pyarrow's threads abort a Python that is shutting down.
os._exit(code)
