from math import inf, log, sqrt

FLOOR = 0.25


class LuckyStreak:
    """A policy file that uses every hook, declaration and kind of luck."""

    compiled = True
    c = 1.0
    bold = True
    per_arm = ("streak",)
    per_run = ("coin", "wins")
    terms = ("mean", "bonus")
    formula = ("score = mean + bonus",)
    sentence = "{arm} led with {score}, on a streak of {streak}."

    def begin(self):
        self.wins = 1

    def prepare(self):
        self.coin = self.uniform(0)

    def doubt(self, arm):
        return sqrt(self.c * log(self.t) / self.n[arm]) + FLOOR * self.pending[arm] / self.T

    def score(self, arm):
        if self.n[arm] == 0:
            return inf, 0.0, inf
        noise = self.normal(arm + 1) * self.beta(arm + 50, 2, self.wins)
        bonus = self.doubt(arm) + 0.01 * self.streak[arm] + noise / (1 + self.pulls[arm])
        return self.mean[arm] + bonus, self.mean[arm], bonus

    def pick(self):
        if self.bold and self.coin < 0.05 and self.scores[self.arm] < inf:
            self.arm = (self.arm + self.round) % self.arms

    def learn(self, arm, reward):
        self.wins += reward > self.total[arm] / self.n[arm]
        self.streak[arm] = self.streak[arm] + 1 if reward > 0 else 0
