"""The four Bayesian methods: their densities in PyMC, and what samples them fast."""
