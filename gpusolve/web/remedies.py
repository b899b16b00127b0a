"""How the page words each kind of remedy. Where it has no control for one, the fact stands alone."""

from gpusolve.model.messages import Kind, worded

REMEDIES: dict[Kind, str] = {
    "memory": "{fact}; the command line can use more",
    "flip": "{fact} (the switch under the pieces)",
    "no-flip": "{fact}; the switch under the pieces forbids that",
    "same-flip": "{fact}; set the switch under the pieces on or off",
    "open": "{fact}; click the labels to leave open under Place by hand",
    "open-these": "{fact}; click the labels to leave open under Place by hand",
    "set": "{fact}; if the file is only a board, press New and Add a set, which can take the board from it",
    "explain": "{fact}; Solve says more",
    "apart": "{fact}; Take apart says which do",
    "moves": "{fact}; Take apart shows the moves",
    "turns": "{fact}; Take apart offers to look for a way",
    "estimate": "{fact}; Estimate the count, under More, takes seconds",
    "example": "{fact}\n{lines}",
}


def sentence(text: str) -> str:
    text = worded(text, REMEDIES)
    return text[:1].upper() + text[1:].removesuffix(".") + "."
