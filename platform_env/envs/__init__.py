"""Gymnasium adapters over `sim.batch.Batch`."""
