"""Every way that data gets in: files, arrays and data frames, and their labels."""

from checker.readers.labelfiles import write_labels
from checker.readers.labels import Labelling, LabelSource, Noise, read_labels
from checker.readers.options import Kind, ReadOptions
from checker.readers.sources import Source, load

__all__ = [
    "Kind",
    "LabelSource",
    "Labelling",
    "Noise",
    "ReadOptions",
    "Source",
    "load",
    "read_labels",
    "write_labels",
]
