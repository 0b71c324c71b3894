"""Mathematics that knows nothing of bandits: functions, luck, evidence and parameters."""
