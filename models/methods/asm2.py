"""pcnetmeta's `het_eqcor`."""

from nmaw.models.kinds.arm import ArmModel
from nmaw.models.priors import VAGUE_SIGMA

method = ArmModel("Arm synthesis, a variance for each treatment", sigma=VAGUE_SIGMA, has_variance_per_treatment=True)
