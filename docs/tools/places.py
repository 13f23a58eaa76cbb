"""The search index: every place on a page that a reader may look for.

A place has names, best first. assets/search.js decides which spellings are the same.
"""

import re
from html import unescape

HEADING = re.compile(r'<h(\d) id="([^"]+)">(.*?)<a class="headerlink".*?</h\d>', re.S)
STEP = re.compile(r'<div id="(\w+)".*?"filename">(.*?)</span>(.*?)</div>', re.S)
NAMED_ROW = re.compile(r"<tr>(\s*<td[^>]*>(<code.*?)</td>(.*?)</tr>)", re.S)
MODELS = ("MANB", "NaiveBayes", "LogisticRegression", "Hybrid")


def text_of(html):
    html = re.sub(r'<div class="formula">.*?</div>|<svg.*?</svg>', "", html, flags=re.S)
    html = re.sub(r"<br ?/?>|<pre>", " ", html)
    return " ".join(unescape(re.sub(r"<.*?>", "", html)).split())


def indexed(html, page):
    """The page with an id on each table row that begins with code, and its places."""
    found = {}

    def add(kind, id, title, names, body):
        found[id] = {
            "kind": kind,
            "url": f"{page.url}#{id}",
            "page": page.title,
            "title": title,
            "names": names,
            "text": text_of(body),
        }

    def row(match):
        codes = re.findall(r"<code.*?</code>", match[2])
        names = [text_of(code).split()[0] for code in codes]
        id = section + "-" + re.sub(r"\W+", "-", names[0]).strip("-")
        if id in found:
            return match[0]
        kind = "option" if names[0].startswith("--") else "row"
        add(kind, id, text_of(match[2]), names, match[3])
        return f'<tr id="{id}">{match[1]}'

    headings, pieces = list(HEADING.finditer(html)), []
    for heading, following in zip(headings, [*headings[1:], None]):
        level, section, title = heading[1], heading[2], text_of(heading[3])
        body = html[heading.end() : following and following.start()]
        if level == "1":
            add("page", section, title, [page.title, page.file.name, title], body)
        else:
            labels = re.findall(r'"eq">(.*?)</span>', heading[3])
            paths = re.findall(r'"filename">(manb_ref\S*\.' + section + ")<", body)
            method = title.split(".")[1:] if level == "4" else []
            if title.startswith("model."):
                method += [f"{model}.{method[0]}" for model in MODELS]
            names = [section, *map(text_of, labels), title, *method, *paths]
            add("section", section, title, names, body)
        for name, path, code in STEP.findall(body):
            add("step", name, name, [name, path], code)
        pieces += heading[0], NAMED_ROW.sub(row, body)
    return "".join(pieces), list(found.values())
