"""Every way that data gets in: files, arrays and data frames, and their labels.

docs/input.md states the rules. No guess may change an answer: data with two readings is a question.
"""

from checker.readers.labelfiles import escaped, labels_text
from checker.readers.labels import Labelling, LabelSource, Noise, read_labels
from checker.readers.options import Kind, LabelledOptions, Match, ReadOptions
from checker.readers.sheet import require_size
from checker.readers.sources import Source, load, load_labelled, load_version_1

__all__ = [
    "Kind",
    "LabelSource",
    "LabelledOptions",
    "Labelling",
    "Match",
    "Noise",
    "ReadOptions",
    "Source",
    "escaped",
    "labels_text",
    "load",
    "load_labelled",
    "load_version_1",
    "read_labels",
    "require_size",
]
