"""What an expert knows before learning, and whether it holds together."""

from nedag.knowledge.check import KnowledgeCheck, check_knowledge, ensure_consistent
from nedag.knowledge.model import Knowledge
from nedag.knowledge.parse import parse_knowledge

__all__ = [
    "Knowledge",
    "KnowledgeCheck",
    "check_knowledge",
    "ensure_consistent",
    "parse_knowledge",
]
