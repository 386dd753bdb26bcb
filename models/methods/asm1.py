"""pcnetmeta's `hom_eqcor`."""

from nmaw.models.kinds.arm import ArmModel
from nmaw.models.priors import VAGUE_SIGMA

method = ArmModel("Arm synthesis, one variance", sigma=VAGUE_SIGMA)
