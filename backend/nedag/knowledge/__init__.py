from nedag.knowledge.model import Knowledge

__all__ = ["Knowledge"]
