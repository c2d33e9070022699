from nedag.fitted.model import FittedModel

__all__ = ["FittedModel"]
