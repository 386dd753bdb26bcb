"""What is computed on one network."""
