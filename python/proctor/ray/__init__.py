"""Judging on every node of a Ray cluster. `python -m proctor.ray` is `proctor eval` on one."""

from proctor.ray._cluster import Cluster

__all__ = ["Cluster"]
