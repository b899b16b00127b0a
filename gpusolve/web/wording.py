"""The tools' sentences in the page's own words: where they name an option, the page has a control."""

import re

SWITCH = "the switch under the pieces"
PHRASES = {
    r"\(--flip lets them\)": f"({SWITCH} lets them)",
    r" \(--(flip|gaps)\)": "",
    r"(choose|say)[^;:.]* (with|such as) --open[^,;.]*": "click the labels to leave open under Place by hand",
    r"or write TOML": "or download TOML",
    r"`gpusolve explain` says more": "Solve says more",
    r"raise it with --memory": "the command line can use more",
    # Advice about an option that has no control is left out.
    r" \([^()]*(?<![^ (])--[a-z][^()]*\)": "",
    r"[;.] [^;.]*(?<= )--[a-z][^;.]*": "",
}


def reworded(text: str) -> str:
    for pattern, replacement in PHRASES.items():
        text = re.sub(pattern, replacement, text)
    return text


def sentence(text: str) -> str:
    text = reworded(text)
    return text[:1].upper() + text[1:].removesuffix(".") + "."
