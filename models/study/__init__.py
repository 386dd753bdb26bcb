"""What is computed across networks."""
