"""How far a learned graph can be trusted."""
