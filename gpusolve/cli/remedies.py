"""How the commands word each kind of remedy, and spell an option."""

from gpusolve.model.messages import Kind, Remedy

REMEDIES: dict[Kind, Remedy] = {
    "memory": "{fact}; raise it with --memory",
    "board": "{fact}; choose one with --board",
    "boards": "{fact}. Choose with --board NAME|all.",
    "flip": "{fact} (--flip)",
    "no-flip": "{fact}; forbid that with --no-flip",
    "same-flip": "{fact}; use --flip or --no-flip",
    "gaps": "{fact} (--gaps)",
    "open": "{fact}; choose the cells to leave empty with --open",
    "open-these": lambda fact, labels: f"{fact}, such as --open {labels.replace(',', ' --open ')}",
    "keep-placed": "{fact}; --keep-placed honours them.",
    "size": "{fact}; give the board's size, as in --size 10x6",
    "size-for": "{fact}; give it one, as in `{name} --size 10x6`",
    "set": "{fact}; name a set of pieces, as in --set soma",
    "catalogue": "{fact}; `gpusolve list` shows the catalogue",
    "explain": "{fact}; `gpusolve explain` says more",
    "apart": "{fact}; `gpusolve apart` tells which do",
    "moves": "{fact}; `gpusolve apart` gives the moves, to be read backwards",
    "turns": "{fact}; `gpusolve apart --turns` looks for a way",
    "estimate": "{fact}; `gpusolve count --estimate` takes seconds",
    "force": "{fact}; choose another name, or replace it with --force",
    "example": "{fact}\n{lines}",
}


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")
