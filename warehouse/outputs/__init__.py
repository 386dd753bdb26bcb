"""What leaves the published warehouse."""
