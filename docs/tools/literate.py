"""MkDocs hook. A line `::: name arguments` in a page becomes what `name` generates.

`::: manb_ref.manb.posterior` is an equation's section; see generated.py and
pictures.py for the other names. TeX becomes MathML, so pages need no script for it.
"""

import re
import sys
from html import unescape
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

from math_core import LatexToMathML
from mkdocs.structure.files import File
from ziafont import Font

TOOLS = Path(__file__).parent
ROOT = TOOLS.parent.parent
FONT = Path(find_spec("ziamath").origin).parent / "fonts/STIXTwoMath-Regular.ttf"
CONVERTER = LatexToMathML()
FOLDERS = [TOOLS, ROOT, ROOT / "docs/examples", ROOT / "tests/benchmarks"]


def on_config(config):
    sys.path[:0] = [str(folder) for folder in FOLDERS if str(folder) not in sys.path]


def on_files(found, config):
    names = Font(str(FONT)).info.names
    notice = "\n\n".join([names.copyright, names.license, names.LicenseURL])
    for name, content in [(FONT.name, FONT.read_bytes()), ("STIX-licence.txt", notice)]:
        found.append(File.generated(config, f"assets/{name}", content=content))


def on_page_markdown(markdown, **_):
    import generated
    import pictures

    def expand(match):
        name, *arguments = match[1].split()
        if name.startswith("manb_ref."):
            return generated.section(name)
        return getattr(pictures if hasattr(pictures, name) else generated, name)(
            *arguments
        )

    return re.sub(r"^::: (.+)$", expand, markdown, flags=re.M)


def mathml(match):
    block = match[1] == "div"
    math = CONVERTER.convert_with_local_state(unescape(match[2]), displaystyle=block)
    return f'<div class="formula">{math}</div>' if block else math


def table(match):
    """On a phone, a table of sentences is stacked and one of figures scrolls."""
    cells = re.findall(r"<td.*?</td>", match[0], flags=re.S)
    wordy = any(len(re.sub("<.*?>", "", cell)) > 40 for cell in cells)
    html, heads = match[0], re.findall(r"<th(?: [^>]*)?>(.*?)</th>", match[0])
    if wordy and len(heads) > 2:  # stacked cells need their headings
        labels = cycle(["", *(re.sub("<.*?>", "", head) for head in heads[1:])])
        html = re.sub("<td", lambda _: f'<td data-label="{next(labels)}"', html)
    return f'<div class="{"stack" if wordy else "scroll"}">{html}</div>'


def linked(html, here):
    """In the code, each call of a function that the site shows links to it."""
    import generated

    def link(match):
        pages = [page for page, names in generated.shown().items() if match[3] in names]
        if not pages or not (match[4] or re.search(">(map|partial)<", match[1] or "")):
            return match[0]
        page = "" if here in pages else f"{pages[0]}.html"
        return f'{match[1] or ""}<a href="{page}#{match[3]}">{match[2]}</a>'

    before = r'(>(?:map|partial)</span><span class="p">\(</span>)?'
    name = r'(?<!\.</span>)(<span class="n">(?!partial<)(\w+)</span>)'
    return re.sub(rf'{before}{name}(?=(<span class="p">\()?)', link, html)


def on_page_content(html, page, **_):
    html = linked(html, page.file.name)
    tex = r'<(div|span) class="arithmatex">\\[\[(](.*?)\\[\])]</\1>'
    html = re.sub(tex, mathml, html, flags=re.S)
    if "$" in re.sub(r"<code.*?</code>", "", html, flags=re.S):
        raise ValueError(f"{page.file.src_uri}: a $ was not read as maths")
    # The font's prime is raised already.
    html = re.sub(
        r"<msup>(<mi>\w</mi>)<mo>′</mo></msup>", r"<mrow>\1<mi>′</mi></mrow>", html
    )
    html = re.sub(r"<code>(?=[^<\n]{1,24}</code>)", '<code class="short">', html)
    page.shown = re.sub(r"<table>.*?</table>", table, html, flags=re.S)
    # What is returned is only searched, and a flattened formula is a poor summary.
    return re.sub(r'<div class="formula">.*?</div>|<svg.*?</svg>', "", html, flags=re.S)
