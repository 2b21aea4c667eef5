"""The parts of train_generalist.py."""
