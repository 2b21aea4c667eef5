"""Training an agent: the plan, the loop and what it writes."""
