"""Looks for exploits and dead content in any ruleset: laws that fail, and findings that need no law."""

from ruleengine.analysis.audit.auditing import BUDGET, Audit, audit
from ruleengine.analysis.audit.findings import Finding
from ruleengine.analysis.audit.replays import Naming

__all__ = ["BUDGET", "Audit", "Finding", "Naming", "audit"]
