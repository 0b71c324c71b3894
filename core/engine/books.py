"""What the engine knows of each run, and no rule may see or change."""

import numpy as np

from core.native.compiled import ARMS, Field, WholeSetting
from core.native.kernels import Kernel

CELL_BYTES = 8


class Books(Kernel):
    # The world.
    most_parameters = WholeSetting()
    parameters = Field(float, ARMS, "most_parameters")
    drift_origin = Field(float, ARMS)
    last_pulled = Field(float, ARMS)  # The round. Only worlds with formulas keep it.
    true_means = Field(float, ARMS)
    best_mean = Field(float)
    worst_mean = Field(float)
    widest_gap = Field(float)

    # This round.
    reward_luck = Field(np.uint64)
    reward = Field(float)

    # The run so far.
    earned = Field(float)
    regret = Field(float)
    best_pulls = Field(float)

    # What always pulling the worst arm would cost in all, should the arms now stay as they are.
    worst_regret = Field(float)

    # Only logged runs keep these.
    ideal = Field(float)
    leader = Field(int)
