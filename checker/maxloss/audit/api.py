"""`checker.audit`: from data and labels as people have them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from checker.budget import Budget
from checker.errors import InputError
from checker.maxloss.audit.audit import audit_clustering
from checker.maxloss.audit.problem import Notion
from checker.maxloss.audit.result import Audit
from checker.readers import LabelledOptions, LabelSource, Noise, Source, load_labelled


def audit(
    data: Source,
    labels: LabelSource,
    k: int | None = None,
    *,
    notion: Notion = "core",
    noise: Noise | None = None,
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
    **options: Unpack[LabelledOptions],
) -> Audit:
    """How unfair a clustering is, and to whom.

    `data` is a path, an array or a data frame, read as `checker.load` reads it with `options`.
    `k` sets the quota, ceil(n/k). It defaults to the k recorded with the labels, or else to the
    number of clusters. After `time_limit` seconds, or at Ctrl-C, the result holds proved bounds;
    if time ends while the data is read, this raises `OutOfTime`.
    """
    budget = Budget(time_limit, progress)
    _, labelling = budget.run(lambda: load_labelled(data, labels, noise, options))
    if labelling is None:
        raise InputError("an audit needs labels")
    instance = labelling.instance
    notes = instance.notes + labelling.notes
    if k is None:
        k = labelling.k or labelling.clusters
        if instance.k not in (None, k):
            notes += (f"The instance has k = {instance.k}, but its labels give k = {k}; see -k.",)
    result = audit_clustering(replace(instance, notes=notes), labelling.labels, k, notion, budget)
    return replace(result, cluster_labels=labelling.cluster_labels)
