"""The tables that Python computes from the warehouse, fits apart."""
