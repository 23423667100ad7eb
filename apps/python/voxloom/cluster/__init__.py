"""Batches, large volumes and dask arrays on a Dask cluster.

from distributed import Client
import voxloom.cluster

client = Client(...)
report = voxloom.cluster.run_batch("plate.yaml", resume=True)
"""

from importlib.util import find_spec as _find_spec

if not (_find_spec("dask") and _find_spec("distributed")):
    raise ImportError("voxloom.cluster needs Dask; install it with: pip install 'voxloom[cluster]'")

from ._mapping import map_pipeline
from ._report import ItemReport, Report
from ._runs import run_batch, run_tiled

__all__ = ["ItemReport", "Report", "map_pipeline", "run_batch", "run_tiled"]

for _name in __all__:
    globals()[_name].__module__ = __name__
