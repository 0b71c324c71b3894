"""The evaluation of a log, as a table, JSON and sentences."""

import numpy as np

from core.basics.formatting import counted, listed, number, percent
from core.charts.evaluation import reward_text
from core.evaluation.evaluation import Candidate, Evaluation, Learning
from core.evaluation.trial import Estimate, Weakness
from core.output.advice_sentences import NO_JACKPOT
from core.output.records import Record
from core.output.tables import Cell, Grid

WEAKNESSES = {
    Weakness.WEIGHTS_FALL_SHORT: "visitors missing",
    Weakness.WEIGHTS_OVERSHOOT: "weights too large",
    Weakness.UNEVEN_FEATURES: "uneven features",
    Weakness.FEW_ROWS: "few effective rows",
    Weakness.FEW_CLICKS: "few rewards",
}
METHOD = (
    "Each number is the reward per row. IPS and SNIPS weight the rows by their propensities, and "
    "doubly robust adds a model of the rewards. The interval and the verdict are doubly robust."
)


def evaluation_record(evaluation: Evaluation) -> Record:
    learning = evaluation.learning
    return {
        "rows": evaluation.rows,
        "users": evaluation.users,
        "features": learning.features if learning else [],
        "rules": [_rule_record(rule) for rule in evaluation.rules],
        "winner": evaluation.winner.name if evaluation.winner else None,
        "learnt_beats_every_arm": learning.beats_every_arm if learning else None,
        "verdict": evaluation_sentence(evaluation),
    }


def _rule_record(rule: Candidate) -> Record:
    return {
        "name": rule.name,
        "effective_rows": rule.effective_rows,
        "mean_weight": rule.mean_weight,
        "shaky": rule.shaky,
        "why_shaky": rule.weakness,
        "beats_logged": rule.beats_logged,
        "ips": _estimate_record(rule.ips),
        "snips": _estimate_record(rule.snips),
        "dr": _estimate_record(rule.dr),
    }


def _estimate_record(estimate: Estimate) -> Record:
    return {"value": estimate.value, "ci95": [estimate.low, estimate.high]}


def evaluation_grid(evaluation: Evaluation) -> Grid:
    estimates = ["IPS", "SNIPS", "doubly_robust", "ci95_low", "ci95_high"]
    rows: list[list[Cell]] = []
    for rule in evaluation.in_order:
        values = [rule.ips.value, rule.snips.value, rule.dr.value, rule.dr.low, rule.dr.high]
        rows.append([rule.name, *values, round(rule.effective_rows), _standing(rule)])
    header = ["rule", *estimates, "effective_rows", "verdict"]
    return Grid(header, rows, rates=estimates if evaluation.is_rate else ())


def _standing(rule: Candidate) -> str:
    if rule.weakness:
        return f"shaky: {WEAKNESSES[rule.weakness]}"
    return "beats logged" if rule.beats_logged else ""


def evaluation_sentence(evaluation: Evaluation) -> str:
    verdict = f"{_against_the_log(evaluation)}; {_by_visitor(evaluation.learning)}."
    return f"{verdict} {NO_JACKPOT}" if evaluation.winner and not evaluation.is_rate else verdict


def _against_the_log(evaluation: Evaluation) -> str:
    winner, logged = evaluation.winner, reward_text(evaluation, evaluation.logged.dr.value)
    if winner is None:
        return f"No rule is known to beat what was logged ({logged})"
    figures = f"{reward_text(evaluation, winner.dr.value)} against {logged}"
    words = f'The rule "{winner.name}" is known to beat what was logged ({figures})'
    others = [rule for rule in evaluation.in_order if rule.beats_logged and rule is not winner]
    if others:
        words += f", as {'are' if others[1:] else 'is'} {_named(others)}"
    return words


def _by_visitor(learning: Learning | None) -> str:
    if learning is None:
        return "with no features, choosing by visitor was not tried"
    if learning.beats_every_arm:
        return "choosing by visitor beats the best single arm"
    return "choosing by visitor is not known to beat the best single arm"


def evaluation_notes(evaluation: Evaluation) -> list[str]:
    learning, notes = evaluation.learning, []
    if learning and learning.uneven_features:
        names = listed([f'"{name}"' for name in learning.uneven_features])
        notes.append(
            f"The arms' visitors differ in {names} more than the propensities explain, so no rule "
            "can win. Leave out any feature that was recorded after the choice. If none was, the "
            "propensities are wrong."
        )
    if short := _weak(evaluation, Weakness.WEIGHTS_FALL_SHORT):
        notes.append(
            f"{_mean_weights(short)}. Some visitors were hardly ever shown that choice, or their "
            "rows are missing, and the interval allows for anything that they might have done."
        )
    if excess := _weak(evaluation, Weakness.WEIGHTS_OVERSHOOT):
        notes.append(
            f"{_mean_weights(excess)}. The propensities are not the chances that these rows had, "
            "or a feature gives the arm away."
        )
    if scant := _weak(evaluation, Weakness.FEW_ROWS, Weakness.FEW_CLICKS):
        verb = "rest" if scant[1:] else "rests"
        notes.append(
            f"Shaky estimates cannot win, however good they look: {_named(scant)} {verb} on a few "
            "rows, a few heavy weights or a few rewards."
        )
    if by_row_only := [rule for rule in evaluation.in_order if rule.worse_by_user]:
        notes.append(
            f"Better for each row, but worse in the total for each user: {_named(by_row_only)}. "
            "Users return more often in some arms, so such a rule cannot win."
        )
    if evaluation.users:
        notes.append(
            f"The rows come from {counted(evaluation.users, 'user')}, and the intervals allow for "
            "each one's rows going together."
        )
    if evaluation.stretches:
        notes.append(
            f"The arm stays the same for many rows at a time, in {evaluation.stretches:,} "
            "stretches. Time may explain a gap, so each stretch counts as one piece of evidence."
        )
    if learning and not learning.rule.shaky:
        notes.append(_what_was_learnt(evaluation.names, learning))
    return notes


def _weak(evaluation: Evaluation, *weaknesses: Weakness) -> list[Candidate]:
    return [rule for rule in evaluation.in_order if rule.weakness in weaknesses]


def _named(rules: list[Candidate]) -> str:
    return listed([f'"{rule.name}"' for rule in rules], most=4)


def _mean_weights(rules: list[Candidate]) -> str:
    means = [f'{number(rule.mean_weight, 3)} for "{rule.name}"' for rule in rules]
    return f"A rule's weights should average 1, but come to {listed(means, most=4)}"


def _what_was_learnt(names: list[str], learning: Learning) -> str:
    shares = learning.shares
    arms = [arm for arm in np.argsort(-shares, kind="stable").tolist() if shares[arm]]
    parts = [f'"{names[arm]}" for {percent(shares[arm])}' for arm in arms]
    features = listed([f'"{name}"' for name in learning.features], most=4)
    sentence = f"Going by {features}, the learnt rule chooses {listed(parts)} of these visitors."
    if not (rule := learning.in_short):
        return sentence
    cases = [f"{rule.feature} = {value} → {names[arm]}" for value, arm in rule.arms.items()]
    return f"{sentence} In short: {'; '.join(cases)}."
