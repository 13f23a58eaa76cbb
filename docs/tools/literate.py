"""MkDocs hook. A line `::: name arguments` in a page becomes what `name` generates.

`::: manb_ref.manb.posterior` is an equation's section; see generated.py and
pictures.py for the other names. TeX becomes MathML, so pages need no script for it.
"""

import json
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
PLACES = {}  # by page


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
    if wordy:  # stacked cells need their headings
        labels = cycle(["", *(re.sub("<.*?>", "", head) for head in heads[1:])])
        html = re.sub("<td", lambda _: f'<td data-label="{next(labels)}"', html)
    return f'<div class="{"stack" if wordy else "scroll"}">{html}</div>'


def linked(html, here):
    """In the algorithms' code, each name that the site shows links to its place."""
    import generated

    shown = generated.shown()

    def block(match):
        code = unescape(re.sub("<.*?>", "", match[2]))
        outside = {name: name for name in generated.outside_names(code)}

        def link(token):
            dot, span, name, after = token.groups("")
            if dot:
                target = generated.members().get(name) if after == "(" else None
            else:  # before a bare = it is a keyword
                target = None if after == "=" else outside.get(name)
            pages = [page for page in shown if target in shown[page]]
            if not pages:
                return token[0]
            page = "" if here in pages else f"{pages[0]}.html"
            return f'{dot}<a href="{page}#{target}">{span}</a>'

        name = (
            r'(\.</span>)?(<span class="n">(\w+)</span>)(?=(?:<span class="[po]">(.))?)'
        )
        return match[1] + re.sub(name, link, match[2])

    if here not in ("manb", "hybrid", "steps"):
        return html
    source = r'("filename">manb_ref[^<]*</span>)(<pre>.*?</pre>)'
    return re.sub(source, block, html, flags=re.S)


def on_page_content(html, page, **_):
    from places import indexed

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
    html = re.sub(r"<table>.*?</table>", table, html, flags=re.S)
    html, PLACES[page.url] = indexed(html, page)
    return html


def on_nav(nav, **_):
    """Of equal hits, the one that is first in the menu is listed first."""
    PLACES.clear()
    PLACES.update({page.url: [] for page in nav.pages})


def on_post_build(config):
    places = json.dumps([place for page in PLACES.values() for place in page])
    Path(config.site_dir, "assets/places.js").write_text(f"loadPlaces({places});\n")
