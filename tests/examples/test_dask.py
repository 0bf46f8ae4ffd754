import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq

from ..harness.paths import ROOT
from ..python.support import EMPTY, FORGED, GOOD


def test_the_example_on_two_worker_processes(tmp_path):
    items = [GOOD, EMPTY] * 50
    items[7], items[50], items[99] = FORGED, GOOD._replace(signature=None), GOOD._replace(public_key=b"short")
    rows = [{"id": index, "day": index // 25, **item._asdict()} for index, item in enumerate(items)]
    pq.write_to_dataset(pa.Table.from_pylist(rows), tmp_path, partition_cols=["day"])
    script = ROOT / "examples" / "dask" / "verify_parquet.py"
    done = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (1, "invalid 7\ninvalid 50\ninvalid 99\n"), done.stderr
    assert "97 valid, 3 invalid" in done.stderr
