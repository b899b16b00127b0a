"""Suggestions for a word that was not recognised."""

from collections.abc import Collection


def nearest(word: str, known: Collection[str]) -> str | None:
    from difflib import get_close_matches

    by_lower = {each.lower(): each for each in known}
    matches = get_close_matches(word[:100].lower(), by_lower, n=1)
    return by_lower[matches[0]] if matches else None


def suggest(word: str, known: Collection[str]) -> str:
    """The end of a message: the word that was probably meant, or else those that there are."""
    if match := nearest(word, known):
        return f"did you mean '{match}'?"
    names = list(known)
    return f"choose from {', '.join(names if len(names) <= 50 else [*names[:45], '...', names[-1]])}"
