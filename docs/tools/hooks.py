"""What MkDocs does to each page: pull in source, fill directives, set the formulas."""

import json
import re
import sys
from html import escape, unescape
from importlib.util import find_spec
from pathlib import Path

from math_core import LatexToMathML
from mkdocs.structure.files import File
from ziafont import Font

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[2])]

import reference
import source
import tables
from copying import RUNNABLE, copied

FONT = Path(find_spec("ziamath").origin).parent / "fonts/STIXTwoMath-Regular.ttf"
CONVERTER = LatexToMathML()
DIRECTIVES = {
    "all_source": source.all_source,
    "library_reference": reference.library_reference,
}
# A link that leads to a function's file in the repository, and to its source on the site.
SOURCE_LINK = re.compile(r"\[`(\w+)`\]\(\.\./manb_ref/(\w+)/(\w+)\.py\)")
LESSON = re.compile(r"^(###? [^\n]*)\n((?:(?!^#).)*?)^Code: ([^\n]*)", re.M | re.S)
SIDE_BY_SIDE = """\
{heading} {{#{name}}}

<div class="lesson" markdown>
<div markdown>
{text}
</div>
<div markdown>

{code}

</div>
</div>
"""


def key_of(link):
    return f"{link[2]}.{link[3]}.{link[1]}"


def on_config(config):
    source.parsed.cache_clear()  # so that `mkdocs serve` shows an edit


def on_page_markdown(markdown, **_):
    named = set()

    def lesson(match):
        links = list(SOURCE_LINK.finditer(match[3]))
        named.add(name := links[0][1])
        code = "\n\n".join(source.code(key_of(link), titled=True) for link in links)
        return SIDE_BY_SIDE.format(
            heading=match[1], name=name, text=match[2], code=code
        )

    def mention(link):
        """A function without a lesson has its anchor where it is first named."""
        anchor = "" if link[1] in named else f"{{#{link[1]}}}"
        named.add(link[1])
        return f"[`{link[1]}`]({source.address(key_of(link))}){anchor}"

    markdown = SOURCE_LINK.sub(mention, LESSON.sub(lesson, markdown))
    markdown = re.sub(r"^::: (.+)$", lambda m: DIRECTIVES[m[1]](), markdown, flags=re.M)
    return tables.filled(markdown)


def cut(tex, marks):
    """Before each of these marks that no bracket encloses."""
    depth, cuts = 0, [0]
    for token in re.finditer(r"\\[a-zA-Z]+|\\.|.", tex):
        depth += token[0] in ("{", "(", "[", r"\begin")
        depth -= token[0] in ("}", ")", "]", r"\end")
        if not depth and token[0] in marks:
            cuts.append(token.start())
    return [tex[start:end] for start, end in zip(cuts, [*cuts[1:], None])]


def mathml(match):
    """Browsers set MathML without a script, but wrap a line only between elements."""
    tex, convert = unescape(match[2]), CONVERTER.convert_with_local_state
    if match[1] == "span":
        return convert(tex, displaystyle=False)
    clauses = ""
    for clause in cut(tex, [r"\quad", r"\qquad"]):
        first, *rest = cut(re.sub(r"^\\q?quad", "", clause), ["=", "+", r"\approx"])
        pieces = [first, *("{}" + piece for piece in rest)]  # {} keeps a sign's space
        html = (convert(rf"\displaystyle {one}", displaystyle=False) for one in pieces)
        clauses += f"<span>{''.join(html)}</span>"
    return f'<div class="formula" data-search-exclude>{clauses}</div>'


def copy_button(match):
    text = copied(match[1], unescape(re.sub("<.*?>", "", match[2])))
    return f'<div class="highlight copy" data-copy="{escape(text)}">{match[2]}'


def unbroken(match):
    """A line may end between the words of some inline code, but not inside an option."""
    if len(match[1]) <= 20:
        return f'<code class="short">{match[1]}</code>'
    option = r"(?<!\S)--\w[\w-]*"
    return (
        "<code>"
        + re.sub(option, r'<span class="short">\g<0></span>', match[1])
        + "</code>"
    )


def on_page_content(html, page, **_):
    tex = r'<(div|span) class="arithmatex">\\[\[(](.*?)\\[\])]</\1>'
    html = re.sub(tex, mathml, source.linked(html), flags=re.S)
    if "$" in re.sub(r"<code.*?</code>", "", html, flags=re.S):
        raise ValueError(f"{page.file.src_uri}: a $ was not read as maths")
    # The font's prime is raised already.
    primed = r"<msup>(<mi>\w</mi>)<mo>′</mo></msup>"
    html = re.sub(primed, r"<mrow>\1<mi>′</mi></mrow>", html)
    html = re.sub(r"<code>([^<\n]+)</code>", unbroken, html)
    included = r'highlight(?="><span class="filename">docs/examples/)'
    html = re.sub(included, "highlight copy", html)
    untitled = rf'<div class="language-({RUNNABLE}) highlight">(<pre>.*?</pre>)'
    return re.sub(untitled, copy_button, html, flags=re.S)


def on_post_build(config):
    """Tags each table of options with its options, as iframe-worker.js asks for them."""
    path = Path(config.site_dir, "search/search_index.json")
    index = json.loads(path.read_text("utf-8"))
    places = {entry["location"]: entry for entry in index["docs"]}
    for heading, text in tables.sections().items():
        rows = "".join(re.findall(r"^\| `--.*?\|", text, re.M))
        if flags := re.findall(r"--\w[\w-]*", rows):
            tags = sorted({"option" + flag[1:].replace("-", "_") for flag in flags})
            places[f"cli.html#{tables.anchor(heading)}"]["tags"] = tags
    path.write_text(json.dumps(index), "utf-8")


def on_files(files, config):
    """The font of the formulas, and the search's worker as text for iframe-worker.js."""
    names = Font(str(FONT)).info.names
    [worker] = (one for one in files if re.search(r"workers/.*\.js$", one.src_uri))
    made = {
        FONT.name: FONT.read_bytes(),
        "STIX-licence.txt": f"{names.copyright}\n\n{names.license}\n{names.LicenseURL}",
        "worker-text.js": f"const SEARCH_WORKER = {json.dumps(worker.content_string)};",
    }
    for name, content in made.items():
        files.append(File.generated(config, f"assets/{name}", content=content))
