from nedag.learn.problem import Stages
from nedag.learn.run import Outcome, learn, learn_draw

__all__ = ["Outcome", "Stages", "learn", "learn_draw"]
