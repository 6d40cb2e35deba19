"""What `benchmark` writes."""
