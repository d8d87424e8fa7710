"""Core and FJR audits of a given clustering."""

from checker.auditing.audit import audit_clustering
from checker.auditing.problem import Notion
from checker.auditing.result import Audit, Member

__all__ = ["Audit", "Member", "Notion", "audit_clustering"]
