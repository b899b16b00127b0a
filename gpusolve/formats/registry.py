"""The formats that can be read. A new one is a module with `parse(text, filename)`, and a row here.

A module is imported only when its format is met, so the signs by which a format is known stand in its row.
"""

from gpusolve.model.record import value_record


@value_record
class Format:
    module: str
    suffixes: tuple[str, ...] = ()  # these decide, unless the content starts as another format does
    start: str = ""  # a pattern for the start of the content
    line: str = (
        ""  # a pattern for any line. It is weaker than a suffix, as a title or an item may look like it
    )
    aliases: tuple[str, ...] = ()  # other names for --format
    options: tuple[str, ...] = ()  # the keywords of `formats.parse` that its own `parse` takes
    binary: bool = False  # its `parse` takes bytes


FORMATS = {  # the first whose sign is found wins
    "polycube": Format("programs.polycube", line=r"^[ \t]*d[ \t]*:[ \t]*([xyz]dim|oneside)|^~d\s*?$"),
    "toml": Format(
        "own.toml_read",
        (".toml",),
        line=r"^[ \t]*((grid|boards?|pieces)[ \t]*=[ \t]*[\"'\[{]|\[[ \t]*(pieces|boards)\b"
        r"|(pieces|boards)\.[\w.]++[ \t]*=)",
        options=("draft", "piece_set"),
    ),
    "text": Format("text", aliases=("txt",), options=("size", "piece_set")),
    "polysolve": Format(
        "programs.polysolve",
        # It has morphs, or else polysolve's grid or board and none of the keys that only we have.
        start=r'(?s)(?=\{\s*")((?=.*"morphs")|(?=.*("grid"|"board"\s*:\s*\{\s*("tiles"|"coords"|\})))'
        r'(?!.*("pieces"|"boards"|"shape"|"board"\s*:\s*["\[])))',
        options=("placed",),
    ),
    "json": Format("own.json_read", (".json",), start=r'(\[\s*)?\{\s*["}]', options=("draft", "piece_set")),
    "psv": Format(
        "programs.psv",
        (".psv",),
        line=r"^[^|/#\n]*?\bboard\s*+\(\s*+(\(|\d++[\s,]++\d)|^[ \t]*tile\b[\w ,\t]*+\(\s*+\(",
    ),
    "burrtools": Format(
        "programs.burrtools",
        (".xmpuzzle",),
        start=r"<(\?xml|puzzle\b|!doctype|!--)",
        aliases=("xmpuzzle",),
        binary=True,
    ),
    "dlx": Format("covers.dlx", aliases=("xc",)),
    "miniexact": Format(
        "covers.miniexact",
        line=r"\A(?:(?:\||//|# ).*+\s*+)*+<[^<>]*+>(?=[^;]*+;|\s*+\[)"
        r"|^p[ \t]++xcc?[ \t]++\d++[ \t]++\d++[ \t]*+$",
    ),
    "matrix": Format("covers.matrix_text", aliases=("csv",)),
    "regions": Format("text.regions", line=r"^[ \t]*+\d++ ?[x×] ?\d++ ?:[ \t]*+\d[\d \t,]*+$"),
    "lettered": Format(
        "text.lettered", line=r"\A\d++[ \t]++\d++[ \t]++\d++\s++(default|custom|pyramid)[ \t]*+$"
    ),
}
