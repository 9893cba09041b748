"""A trend's claims in words. They fit the member and a coach alike, so they never say "you"."""

from dataclasses import dataclass

from bot.history.claims import Topic, Weakness
from bot.history.trends import Trends
from bot.review.kinds import KIND_NAMES
from bot.review.model import Phase
from bot.text import plural


@dataclass(frozen=True, slots=True)
class Advice:
    text: str
    # What to practise; with neither, any error.
    kind: str | None = None
    phase: Phase | None = None


def verdict(trends: Trends) -> tuple[str, str]:
    """The answer to "am I improving?", and the reason for it."""
    claims, games = trends.claims, plural(len(trends.games), "game")
    if claims.games_needed:
        return "Too early to tell", f"A trend needs {plural(claims.games_needed, 'more game')}."
    if claims.change is None:
        return "No clear rise or fall", f"Chance could explain the ups and downs of these {games}."
    heading, verb = ("Improving", "rose") if claims.change > 0 else ("Slipping", "fell")
    points = plural(round(abs(claims.change)), "point")
    within = ", speed for speed" if len(trends.by_speed) > 1 else ""
    return heading, f"Accuracy {verb} by about {points} over these {games}{within}."


def what_to_work_on(trends: Trends) -> Advice | None:
    """None where there is no error to learn from."""
    if weakness := trends.claims.weakness:
        return _on_weakness(weakness)
    if not trends.overall.errors.count:
        return None
    opening = (
        "These games are too few to show a weakness."
        if trends.claims.games_needed
        else "No weakness stands out from chance."
    )
    for kind, count in trends.kinds.most_common(1):
        if count > 1:
            start = f"Start with the commonest error: {KIND_NAMES[kind]}, {count:,} times."
            return Advice(f"{opening} {start}", kind=kind)
    return Advice(f"{opening} Start by retrying the positions that went wrong.")


def _on_weakness(weakness: Weakness) -> Advice:
    subject, figure, usual = weakness.subject, weakness.figure, weakness.usual
    shares = f"{figure:.0f}% of the errors, against {usual:.0f}% of the opponents'."
    leads = (
        f"accuracy is {_beside(figure)} the opponents', and in other games {_beside(usual)} theirs."
    )
    match weakness.topic:
        case Topic.PHASE:
            return Advice(f"The {subject}. It holds {shares}", phase=Phase(subject))
        case Topic.KIND:
            name = KIND_NAMES[subject].capitalize()
            return Advice(f"One kind of error. “{name}” makes up {shares}", kind=subject)
        case Topic.TIME_TROUBLE:
            return Advice(f"The clock. Time trouble brings {shares}")
        case Topic.CONVERSION:
            return Advice(
                f"Finishing off. {100 - figure:.0f}% of winning positions were won, against "
                f"{100 - usual:.0f}% of the opponents'."
            )
        case Topic.COLOR:
            return Advice(f"Playing {subject}. With that colour {leads}")
        case Topic.OPENING:
            return Advice(f"{subject} games. In those {leads}", phase=Phase.OPENING)


def _beside(lead: float) -> str:
    points = round(abs(lead))
    return (
        f"{plural(points, 'point')} {'above' if lead > 0 else 'below'}" if points else "level with"
    )
