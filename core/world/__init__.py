"""All that a policy faces: arms, their changes, tables of rewards and late feedback."""
