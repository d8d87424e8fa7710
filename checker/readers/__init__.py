"""Every way that data gets in: files, arrays and data frames, and their labels."""

from checker.readers.labelfiles import write_labels
from checker.readers.labels import Labelling, LabelSource, Noise, read_labels
from checker.readers.options import Kind, ReadOptions
from checker.readers.sources import Source, load, load_source

__all__ = [
    "Kind",
    "LabelSource",
    "Labelling",
    "Noise",
    "ReadOptions",
    "Source",
    "load",
    "load_source",
    "read_labels",
    "write_labels",
]
