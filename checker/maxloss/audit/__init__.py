"""Core and FJR audits of a given clustering."""

from checker.maxloss.audit.audit import audit_clustering
from checker.maxloss.audit.problem import Notion
from checker.maxloss.audit.result import Audit, Member

__all__ = ["Audit", "Member", "Notion", "audit_clustering"]
