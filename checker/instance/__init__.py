"""Instances: sites, their weights and their exact distances."""

from checker.instance.distances import Distances, Table
from checker.instance.model import Instance
from checker.instance.points import Points
from checker.instance.toml import read_instance

__all__ = ["Distances", "Instance", "Points", "Table", "read_instance"]
