"""What draws from a Bayesian model and summarises the draws. It knows no method by name."""
